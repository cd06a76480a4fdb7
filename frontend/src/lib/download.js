/**
 * Saves a file called `name`, in letters and digits, followed by `ending`.
 * @param {BlobPart} content @param {string} name @param {string} ending
 */
export function download(content, name, ending, type = "text/plain") {
  const stem =
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 60) || "bellmaze";
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: stem + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
