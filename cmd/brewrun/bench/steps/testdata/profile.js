// The story's script: a picture, files in and out, a key, and the parts of the playtest profile that a story lacks.
/* global SIZE */
const picture = Object.assign(document.createElement("canvas"), { width: SIZE.width, height: SIZE.height });
picture.setAttribute("style", "position: fixed; left: 0; top: 0; z-index: -1");
document.body.append(picture);

function paint(canvas, hue) {
  const pen = canvas.getContext("2d");
  const frame = pen.createImageData(canvas.width, canvas.height);
  for (let at = 0; at < frame.data.length; at += 4) {
    const grain = Math.random() * 8;
    frame.data.set([((at / 4) % canvas.width) / 16 + grain, at / canvas.width / 40 + grain, hue / 4 + grain, 255], at);
  }
  pen.putImageData(frame, 0, 0);
}
paint(picture, 0);

for (let line = 0; line < SIZE.logs; line++) console.log(`drip ${line}`);

document.addEventListener("click", ({ target }) => {
  if (target.id !== "export") return;
  const href = URL.createObjectURL(new Blob(["x".repeat(SIZE.file)]));
  Object.assign(document.createElement("a"), { href, download: "game.save" }).click();
});

// A top-level variable that changes would make every load a replay.
function camera() {
  const shots = {};
  return ({ yaw }) => {
    if (!shots[yaw]) {
      const film = picture.cloneNode();
      paint(film, yaw);
      shots[yaw] = film.toDataURL();
    }
    return { png: shots[yaw] };
  };
}

if (SIZE.profile) {
  window.brewrun = {
    targets: () => ({ targets: ["Well"] }),
    nav_to: () => ({ arrived: true, position: { x: 1, y: 2, z: 0 } }),
    orbit: camera(),
  };
}
