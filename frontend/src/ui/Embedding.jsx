import { useRef, useState } from "preact/hooks";
import { copyFrom } from "./clipboard.js";
import { Check } from "./controls.jsx";
import "./embedding.css";

/** What `?hide=` can name, beside the header. */
const PARTS = [
  ["tools", "Drawing tools"],
  ["layers", "Layers"],
  ["method", "Method"],
  ["panels", "Update and chart"],
  ["transport", "Transport"],
];

/** The HTML that puts a link in a course page. @param {{link: string, parts?: string[][]}} props */
export function Embedding({ link, parts = PARTS }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [shown, setShown] = useState(["panels", "transport"]);
  const address = new URL(link);
  address.search = `hide=${["header", ...parts.map(([name]) => name).filter((name) => !shown.includes(name))]}`;
  const html = `<iframe src="${address}" title="bellmaze" width="100%" height="600" allowfullscreen></iframe>`;
  return (
    <details class="embedding">
      <summary>Embed in a course page</summary>
      <div class="row wrap">
        {parts.map(([name, label]) => (
          <Check
            key={name}
            label={label}
            checked={shown.includes(name)}
            onChange={(on) => setShown(on ? [...shown, name] : shown.filter((each) => each !== name))}
          />
        ))}
      </div>
      <div class="row">
        <input ref={field} class="grow" type="text" readOnly aria-label="HTML to embed" value={html} />
        <button type="button" onClick={() => copyFrom(field.current, "HTML")}>
          Copy HTML
        </button>
      </div>
    </details>
  );
}
