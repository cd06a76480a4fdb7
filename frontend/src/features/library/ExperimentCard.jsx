import { Bookmark, Copy, History, Pencil, Trash2, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Thumbnail, usePicture } from "../../board/Thumbnail.jsx";
import { algorithm } from "../../experiment/catalog.js";
import { titleOf, withFields } from "../../experiment/core/snapshot.js";
import { isSame } from "../../experiment/core/versions.js";
import { foresee } from "../../experiment/core/work.js";
import { count, when } from "../../lib/format.js";
import { library } from "../../storage/stored.js";
import { IconButton } from "../../ui/controls.jsx";
import { deleteCard, deleteVersion, isOnBoard, open, openVersion, renameCard } from "./actions.js";

/** @typedef {import("../../storage/cards.js").Card} Card */
/** @typedef {import("../../experiment/core/work.js").Version} Version */

const VERSIONS_IN_VIEW = 2;

/** @param {string[]} names */
export const methodsOf = (names) => names.map((name) => algorithm(name).title).join(" · ");

/** The list has only cards, so the picture and the versions follow once the record is read. @param {Card} card */
function useContent(card) {
  const [content, setContent] = useState(/** @type {{world: string, versions: Version[]} | null} */ (null));
  useEffect(() => {
    let wanted = true;
    library.read(card.id).then(
      (work) => {
        const { present } = foresee(work);
        const { scene, draft = {} } = present;
        /** @type {Version[]} */
        const all = work.versions;
        // Undo may have brought an earlier run back to the board.
        const versions = all.filter(
          ({ reason, snapshot }) => reason === "saved" || !isSame(snapshot, present),
        );
        if (wanted && scene) setContent({ world: withFields(scene.world, draft), versions });
      },
      () => {}, // opening it says why
    );
    return () => {
      wanted = false;
    };
  }, [card.revision]);
  return content;
}

/** @param {{card: Card, copy: () => void}} props */
export function ExperimentCard({ card, copy }) {
  const content = useContent(card);
  const [renaming, setRenaming] = useState(false);
  const onBoard = isOnBoard(card);
  return (
    <li class="kept" aria-current={onBoard}>
      <button type="button" class="gallery-card" onClick={() => open(card)}>
        {content ? <Picture world={content.world} /> : <span class="thumbnail" />}
        <b>{card.name}</b>
        <small>
          {methodsOf(card.algorithms ?? [])}, step {count(card.step ?? 0)}
        </small>
      </button>
      {renaming ? (
        <Renaming card={card} done={() => setRenaming(false)} />
      ) : (
        <div class="row card-tools">
          <small class="grow">{onBoard ? "On the board" : when(card.time)}</small>
          <IconButton icon={Pencil} label={`Rename ${card.name}`} onClick={() => setRenaming(true)} />
          <IconButton icon={Copy} label={`Duplicate ${card.name}`} onClick={copy} />
          <IconButton icon={Trash2} label={`Delete ${card.name}`} onClick={() => deleteCard(card)} />
        </div>
      )}
      {content && content.versions.length > 0 && <Versions card={card} versions={content.versions} />}
    </li>
  );
}

/** @param {{world: string}} props */
const Picture = ({ world }) => <Thumbnail picture={usePicture(world)} />;

/** Enter or leaving the field keeps the name, and Escape does not. @param {{card: Card, done: () => void}} props */
function Renaming({ card, done }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => field.current?.select(), []);
  /** @param {KeyboardEvent & {currentTarget: HTMLInputElement}} event */
  function onKeyDown(event) {
    if (event.key === "Escape") event.currentTarget.value = card.name;
    if (event.key !== "Escape" && event.key !== "Enter") return;
    event.preventDefault(); // or Escape would close the dialog
    event.currentTarget.blur();
  }
  return (
    <div class="row card-tools">
      <input
        ref={field}
        class="grow"
        type="text"
        aria-label="New name"
        defaultValue={card.name}
        onKeyDown={onKeyDown}
        onBlur={(event) => renameCard(card, event.currentTarget.value) && done()}
      />
    </div>
  );
}

/** The moments that were saved, and the runs that a change cut short. Newest first. @param {{card: Card, versions: Version[]}} props */
function Versions({ card, versions }) {
  const [unfolded, setUnfolded] = useState(false);
  const shown = versions.toReversed().slice(0, unfolded ? undefined : VERSIONS_IN_VIEW);
  return (
    <ul class="versions" aria-label="Versions">
      {shown.map((version) => (
        <VersionRow key={version.time} card={card} version={version} />
      ))}
      {shown.length < versions.length && (
        <li>
          <button type="button" class="item" onClick={() => setUnfolded(true)}>
            <small>{count(versions.length - shown.length)} older</small>
          </button>
        </li>
      )}
    </ul>
  );
}

/** @param {{card: Card, version: Version}} props */
function VersionRow({ card, version }) {
  const { reason, time, snapshot } = version;
  const { step, reached } = snapshot.moment;
  const saved = reason === "saved";
  const Icon = saved ? Bookmark : History;
  const name = useMemo(() => titleOf(snapshot), [snapshot]);
  const heading = saved ? (name === card.name ? "Saved" : name) : "Earlier run";
  const methods = methodsOf(snapshot.scene?.methods.map((method) => method.algorithm) ?? []);
  return (
    <li>
      <button type="button" class="item" onClick={() => openVersion(card, version)}>
        <Icon size={14} />
        <span class="version">
          <span class="name">{heading}</span> <time>{when(time)}</time>{" "}
          <small>
            {methods}, step {count(step)}
            {reached > step && ` of ${count(reached)}`}
          </small>
        </span>
      </button>
      <IconButton icon={X} label="Remove this version" onClick={() => deleteVersion(card, version)} />
    </li>
  );
}
