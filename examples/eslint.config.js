import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { Go: "readonly" } } }, // from Go's wasm_exec.js
  { files: ["cmd/demo/web/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["cmd/pacing/*.mjs"], languageOptions: { globals: globals.node } },
];
