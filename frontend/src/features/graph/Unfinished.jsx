import { TriangleAlert } from "lucide-preact";
import { discard, faults } from "./sketch.js";

/** Says which chances have not taken effect yet. */
export function Unfinished() {
  const [first, ...others] = faults.value;
  return (
    <div role="status">
      {first && (
        <p class="unfinished">
          <TriangleAlert size={18} />
          <span class="grow">
            {first.text} {others.length > 0 && `${others.length} more like it. `}
            Until they do, the run keeps to chances that add up.
          </span>
          <button type="button" class="chip" onClick={discard}>
            Discard
          </button>
        </p>
      )}
    </div>
  );
}
