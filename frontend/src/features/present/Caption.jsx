import { useLayoutEffect, useRef } from "preact/hooks";
import { view } from "../../experiment/store.js";
import { world } from "../../experiment/world.js";
import { Poll } from "../classroom/index.js";
import { Answer, answer, guess, SceneCard } from "../lessons/index.js";
import { oncePerFrame, shrinkToFit } from "./fit.js";

const SMALLEST = 13; // pixels

/** The scene's words, in the largest type at which they fit. @param {{card: Lessons.Card}} props */
export function Caption({ card }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const fit = () => {
      element.style.fontSize = "";
      shrinkToFit(element, [element], SMALLEST);
    };
    const observer = new ResizeObserver(oncePerFrame(fit));
    for (const each of [document.body, ...element.children]) observer.observe(each);
    fit();
    return () => observer.disconnect();
  }, [card]);

  const { question, truth } = card;
  const byClick = question?.kind === "cell" && view.value.page === "board";
  return (
    <section ref={box} class="caption" aria-label="Scene" data-scene={card.number}>
      <SceneCard card={card} guess={guess.value}>
        {byClick && !truth && <small class="answer">Click it on the board.</small>}
        {question && !byClick && !truth && (
          <Answer
            key={card.key}
            question={question}
            world={world.value}
            guess={guess.value}
            onGuess={answer}
          />
        )}
        <Poll />
      </SceneCard>
    </section>
  );
}
