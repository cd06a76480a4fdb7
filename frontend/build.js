import { cpSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { bundledFiles, noticesFor } from "./notices.js";

const outdir = "../server/bellmaze/web/static";
// The oldest browsers. src/app/boot.js turns older ones away, and src/index.html and docs/install.md name them.
const target = ["chrome114", "edge114", "firefox125", "safari17"];
const swagger = ["swagger-ui-bundle.js", "swagger-ui.css"].map(
  (name) => `node_modules/swagger-ui-dist/${name}`,
);

await build({ entryPoints: ["src/app/boot.js"], outdir, format: "iife", minify: true, target: "es5" });

const { metafile } = await build({
  entryPoints: [{ in: "src/app/main.jsx", out: "app" }, "src/index.html", "src/icon.svg"],
  outdir,
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
  target,
});

cpSync("src/docs", `${outdir}/docs`, { recursive: true });
for (const file of swagger) cpSync(file, `${outdir}/docs/${basename(file)}`);

writeFileSync(`${outdir}/notices.txt`, noticesFor([...bundledFiles(metafile), ...swagger]));
