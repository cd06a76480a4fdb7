import { TriangleAlert } from "lucide-preact";
import { discard, faults } from "./sketch.js";

/** Says why an edit has not taken effect yet. */
export function Unfinished() {
  const [first, ...others] = faults.value;
  return (
    <div role="status">
      {first && (
        <p class="unfinished">
          <TriangleAlert size={18} />
          <span class="grow">
            {first.text} {others.length > 0 && `${others.length} more like it. `}
            Your edit waits until that is put right.
          </span>
          <button type="button" class="chip" onClick={discard}>
            Discard
          </button>
        </p>
      )}
    </div>
  );
}
