import { useLayoutEffect, useRef } from "preact/hooks";
import { Spotlight } from "../../board/Spotlight.jsx";
import { coloured } from "../../board/shown.js";
import { frame, unsettled, view } from "../../experiment/store.js";
import { projecting } from "../../lib/theme.js";
import { useSize } from "../../ui/hooks.js";
import { arriving, card, guided, panel, playing, ScenePanel } from "../lessons/index.js";
import { ChartOrInspector, Transport, Update } from "../panels/index.js";
import { Stage } from "../playground/index.js";
import { Bar } from "./Bar.jsx";
import { Caption } from "./Caption.jsx";
import { oncePerFrame, shrinkToFit } from "./fit.js";
import "./present.css";

const RINGS = 30; // right cells that are marked

/** A page as an audience sees it, with the words of the scene if there is one. @param {{page: string, Other?: import("preact").FunctionComponent}} props `Other` is the page, where it is not the board. */
export function Show({ page, Other }) {
  const words = guided.value ? card.value : null;
  const Page = guided.value && !words ? Awaited : (Other ?? (words ? Slide : Projection));
  return (
    <div
      class="show"
      data-page={page}
      data-guided={guided.value}
      data-panel={panel.value}
      aria-busy={arriving.value || playing.value}
    >
      <h1 class="unseen">{words?.lesson || "bellmaze"}</h1>
      {words && <Caption card={words} />}
      <Fitted shown={words ?? page}>
        <Page />
      </Fitted>
      {words?.truth?.slots.slice(0, RINGS).map((slot) => (
        <Spotlight key={slot} slot={slot} ring />
      ))}
      <Bar />
    </div>
  );
}

const SMALLEST = 14; // pixels, as in the playground

/**
 * Keeps a page from scrolling. Its type only shrinks while the same thing is `shown`, so that it does not jump about.
 * @param {{shown: unknown, children: import("preact").ComponentChildren}} props
 */
function Fitted({ shown, children }) {
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { width } = useSize(box);
  const root = document.documentElement;
  useLayoutEffect(() => {
    const page = box.current;
    if (!page) return;
    const fit = oncePerFrame(() => {
      if (!frame.value?.playing && !playing.value && !arriving.value)
        shrinkToFit(root, [...page.querySelectorAll(".scroll, .side, .wide-table")], SMALLEST);
    });
    const observer = new MutationObserver(fit);
    observer.observe(page, { childList: true, subtree: true, attributeFilter: ["aria-busy"] });
    fit();
    return () => {
      observer.disconnect();
      root.style.removeProperty("font-size");
    };
  }, [shown, width, projecting.value]);
  return (
    <div ref={box} class="show-page">
      {children}
    </div>
  );
}

const Awaited = () => <main aria-busy="true" />;

/** The board, and the one card that the scene asks for. */
function Slide() {
  return (
    <main
      class="slide"
      data-tab={view.value.panel}
      data-blank={!coloured.value}
      aria-busy={unsettled.value || arriving.value || playing.value}
    >
      <Stage />
      <ScenePanel panel={panel.value} />
    </main>
  );
}

function Projection() {
  return (
    <>
      <main class="projection" aria-busy={unsettled.value}>
        <Stage />
        <div class="side">
          <Update />
          <ChartOrInspector />
        </div>
      </main>
      <Transport />
    </>
  );
}
