// Lints all the JavaScript in the repository. Paths are from its root, where
// "npm run lint" runs.

import js from "@eslint/js";
import globals from "globals";

const browserOnly = ["tools/webmcp/js/**", "tools/webmcp/playground/**", "tools/webmcp/testdata/**", "conformance/browser/**"];

export default [
  { ignores: ["tools/webmcp/dist"] },
  js.configs.recommended,
  {
    rules: {
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  { languageOptions: { globals: globals.browser }, files: [...browserOnly, "bench/**"] },
  { languageOptions: { globals: globals.node }, ignores: browserOnly },
  { languageOptions: { globals: globals.node }, files: ["**/*.node.js"] },
  {
    // A document's text stays text, and the module is silent.
    files: ["tools/webmcp/js/**", "tools/webmcp/playground/**"],
    rules: {
      eqeqeq: "error",
      "no-console": "error",
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
];
