import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", ".venv/"] },
  js.configs.recommended,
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
