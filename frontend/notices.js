// The licences of the packages that a build has really taken code or fonts from.

import { readdirSync, readFileSync } from "node:fs";

const PACKAGE = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//;
const NOTICE = /^(licen[cs]e|copying|notice|ofl)\b/i;
const RULE = "=".repeat(80);

/** The source files of which something is left in the output. @param {import("esbuild").Metafile} metafile */
export function bundledFiles(metafile) {
  return Object.values(metafile.outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([path]) => path);
}

/** One text with the notices of every package that these files belong to. @param {string[]} files */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE.exec(file)?.[1] ?? []));
  const sections = [...folders].sort().map((folder) => section(folder, files));
  return ["bellmaze's page includes the following libraries and fonts.", ...sections].join("\n\n");
}

/** @param {string} folder @param {string[]} files */
function section(folder, files) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const names = readdirSync(folder);
  const own = names.filter((file) => NOTICE.test(file));
  if (own.length === 0) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
  // A file that is itself a bundle has the notices of its parts beside it.
  const ofParts = names.filter((file) => files.some((used) => `${used}.LICENSE.txt` === `${folder}/${file}`));
  const texts = [...own, ...ofParts].map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  return `${RULE}\n${name} ${version} (${license})\n${RULE}\n\n${texts.join("\n\n")}\n`;
}
