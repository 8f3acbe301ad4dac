import { el } from "./dom.js";

const themeKey = "brewrun-theme";

/** @param {string} [chosen] a theme to remember; without one, the remembered theme is applied */
function applyTheme(chosen) {
  const { style } = document.documentElement;
  if (chosen) style.colorScheme = chosen;
  try {
    if (chosen) localStorage.setItem(themeKey, chosen);
    else style.colorScheme = localStorage.getItem(themeKey) ?? "";
  } catch {
    // CI servers show reports in a sandbox with no storage.
  }
}

/** Switches between light and dark. Until it is pressed, the system decides. */
export function themeButton() {
  applyTheme();
  const isDark = () => (document.documentElement.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  return el("button", { class: "theme", title: "Light or dark", "aria-label": "Light or dark", onclick: () => applyTheme(isDark() ? "light" : "dark") }, "◐");
}
