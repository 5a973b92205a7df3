import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", ".venv/"] },
  js.configs.recommended,
  // An SCXML engine runs these in one global scope.
  { files: ["crates/exchange/script/*.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["crates/*/web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Users' text stays text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
