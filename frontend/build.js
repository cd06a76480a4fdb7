import { cpSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../server/bellmaze/web/static";

await build({
  entryPoints: [{ in: "src/app/main.jsx", out: "app" }, "src/index.html", "src/icon.svg"],
  outdir,
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  bundle: true,
  format: "esm",
  minify: true,
  target: ["chrome114", "firefox125", "safari17"],
});

cpSync("src/docs", `${outdir}/docs`, { recursive: true });
for (const name of ["swagger-ui-bundle.js", "swagger-ui.css", "LICENSE"]) {
  cpSync(`node_modules/swagger-ui-dist/${name}`, `${outdir}/docs/${name}`);
}
