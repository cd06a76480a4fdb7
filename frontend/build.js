import { build } from "esbuild";

await build({
  entryPoints: [{ in: "src/main.jsx", out: "app" }, "src/index.html", "src/icon.svg"],
  outdir: "../server/bellmaze/web/static",
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  bundle: true,
  format: "esm",
  minify: true,
  target: ["chrome114", "firefox125", "safari17"],
});
