// Writes ../assets/app.js, which is committed so that building Reprise needs no Node.
import { build } from "esbuild";

await build({
  entryPoints: ["src/main.ts"],
  outfile: "../assets/app.js",
  bundle: true,
  minify: true,
  target: "es2022",
});
