// Writes bundle.js, which is committed so that building Reprise needs no Node.
import { build } from "esbuild";

// A page may declare its own `Map` or `Node`, so the script takes the browser's before the page runs.
const builtIns =
  "Array,Element,Error,Event,File,JSON,Map,Math,Node,Object,Promise,Set,String,Symbol,URL,WeakMap,WeakSet";

await build({
  entryPoints: ["src/main.ts"],
  outfile: "bundle.js",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: `((${builtIns})=>{"use strict";if(self[Symbol.for("reprise")]?.document===document)return;` },
  footer: { js: `})(${builtIns});` },
});
