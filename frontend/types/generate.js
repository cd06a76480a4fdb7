// Reads the server's schemas from standard input, and writes each as a global namespace of types.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const folder = new URL("generated/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [name, schema] of Object.entries(JSON.parse(readFileSync(0, "utf8")))) {
  const types = await compile(schema, name, {
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
  });
  writeFileSync(new URL(`${name}.d.ts`, folder), `${types}\nexport as namespace ${name};\n`);
}
