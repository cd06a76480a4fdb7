import { useState } from "preact/hooks";
import { count, when } from "../../lib/format.js";
import { DELETED_DAYS } from "../../storage/cards.js";
import { library } from "../../storage/stored.js";
import { Menu } from "../../ui/controls.jsx";
import { restore } from "./actions.js";

/** What can still be brought back. @param {{kind: "experiment" | "lesson"}} props */
export function Deleted({ kind }) {
  const [unfolded, setUnfolded] = useState(false);
  const cards = library.piles.deleted.filter((card) => card.kind === kind);
  if (!cards.length) return null;
  return (
    <details class="deleted" onToggle={(event) => setUnfolded(event.currentTarget.open)}>
      <summary>Recently deleted ({count(cards.length)})</summary>
      {unfolded && (
        <>
          <ul>
            {cards.map((card) => (
              <li key={card.id} class="row">
                <span class="grow">
                  {card.name || "Untitled"} <small>{when(card.time)}</small>
                </span>
                <button type="button" aria-label={`Bring back ${card.name}`} onClick={() => restore(card)}>
                  Bring back
                </button>
              </li>
            ))}
          </ul>
          <div class="row">
            <small class="aside grow">They are kept for {DELETED_DAYS} days.</small>
            <Menu class="quiet" label="Empty now">
              <button type="button" class="item" onClick={() => library.erase(cards)}>
                Delete these for good
              </button>
            </Menu>
          </div>
        </>
      )}
    </details>
  );
}
