import { Check, X } from "lucide-preact";
import { isRight } from "./card.js";
import "./card.css";

/** A formula stays on one line. @param {string} text */
const unbroken = (text) => text.replace(/ ([=+−×|]) /g, "\u00a0$1\u00a0");

/**
 * A scene's words. `children` stand under its question.
 * @param {{card: Lessons.Card, guess?: import("./card.js").Guess | null, children?: import("preact").ComponentChildren}} props
 */
export function SceneCard({ card: { title, text, question, truth }, guess = null, children }) {
  const right = question && truth && guess !== null ? isRight(question, truth, guess) : null;
  return (
    <div class="scene-card">
      <div class="scene-words" aria-live="polite">
        <h2>{title}</h2>
        <p>{unbroken(text)}</p>
      </div>
      {question && (
        <div class="scene-question" data-revealed={Boolean(truth)}>
          <p class="asked">{unbroken(question.text)}</p>
          <div aria-live="polite">
            {truth && (
              <p class="truth">
                {right !== null && (
                  <span class={right ? "verdict right" : "verdict wrong"}>
                    {right ? <Check size="1em" /> : <X size="1em" />} {right ? "Right:" : "Not quite:"}
                  </span>
                )}{" "}
                <b>{truth.answer}</b>
                {truth.text && <span class="why"> {unbroken(truth.text)}</span>}
              </p>
            )}
          </div>
          {children}
        </div>
      )}
    </div>
  );
}
