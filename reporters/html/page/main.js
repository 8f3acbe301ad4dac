const report = JSON.parse(document.getElementById("report")?.textContent ?? "{}");
document.body.append(`${report.name}: ${report.status}`);
