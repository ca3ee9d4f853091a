import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Users' text must stay text: build elements with h().",
}));

export default [
  { ignores: ["target/", ".venv/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", ...markup] },
  },
  {
    ...compat.configs["flat/recommended"],
    files: ["frontend/**", "crates/arena/assets/*.js"],
    settings: { lintAllEsApis: true },
  },
  {
    files: ["frontend/js/board/*.js"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "^(?!#js/board/)", message: "The board imports only from #js/board/." }] },
      ],
    },
  },
  { files: ["tests/browser/**", "**/*.cjs"], languageOptions: { globals: globals.node } },
];
