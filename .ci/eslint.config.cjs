const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["**/brewrun-out/", "**/bin/", "dist/"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs", "**/*.cjs"], languageOptions: { globals: globals.node } },
];
