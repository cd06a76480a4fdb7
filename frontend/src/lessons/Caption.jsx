import { useLayoutEffect, useRef } from "preact/hooks";
import { Poll } from "../classroom/Poll.jsx";
import { world } from "../state/world.js";
import { Answer } from "./Answer.jsx";
import { answer, guess } from "./player.js";
import { SceneCard } from "./SceneCard.jsx";

const SMALLEST = 13; // pixels

/** The scene's words, in the largest type at which they fit. @param {{card: Lessons.Card}} props */
export function Caption({ card }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    let request = 0;
    const fit = () => {
      element.style.fontSize = "";
      let size = Number.parseFloat(getComputedStyle(element).fontSize);
      while (element.scrollHeight > element.clientHeight && --size >= SMALLEST)
        element.style.fontSize = `${size}px`;
    };
    const fitSoon = () => {
      cancelAnimationFrame(request);
      request = requestAnimationFrame(fit);
    };
    const observer = new ResizeObserver(fitSoon);
    for (const each of [document.body, ...element.children]) observer.observe(each);
    fit();
    return () => {
      observer.disconnect();
      cancelAnimationFrame(request);
    };
  }, [card]);

  const { question, truth } = card;
  return (
    <section ref={box} class="caption" aria-label="Scene" data-scene={card.number}>
      <SceneCard card={card} guess={guess.value}>
        {question?.kind === "cell" && !truth && <small class="answer">Click it on the board.</small>}
        {question && question.kind !== "cell" && !truth && (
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
