// The linter is the one that `tests/mcp` installs.
import { createRequire } from "node:module";
import { URL } from "node:url";

const js = createRequire(new URL("../../mcp/", import.meta.url))("@eslint/js");
const globals = { document: "readonly", fetch: "readonly", location: "readonly", navigator: "readonly" };

export default [
  js.configs.recommended,
  { files: ["src/*.js", "src/*.jsx"], languageOptions: { globals, parserOptions: { ecmaFeatures: { jsx: true } } } },
];
