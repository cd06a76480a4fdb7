// Keeps the keyboard's place when the control that holds it goes away.

/** Gives the focus to something that is not a control, so that Tab goes on from there. @param {HTMLElement | null | undefined} part */
export function enter(part) {
  if (!part) return;
  if (!part.hasAttribute("tabindex")) {
    part.tabIndex = -1;
    part.addEventListener("blur", () => part.removeAttribute("tabindex"), { once: true });
  }
  part.focus({ preventScroll: true });
}

/** When the focused control is removed or disabled, the nearest part around it takes the focus. */
export function guardFocus() {
  /** The control, and all that holds it. @type {HTMLElement[]} */
  let lineage = [];
  const observer = new MutationObserver(() => {
    const [control] = lineage;
    const heir = lineage.find((part) => part.isConnected && !part.matches(":disabled"));
    const orphaned = document.activeElement === document.body || document.activeElement === control;
    if (heir !== control && orphaned)
      enter(heir?.closest("#app > *") ? heir : document.querySelector("main"));
  });
  addEventListener("pointerdown", () => observer.disconnect());
  addEventListener("focusin", (event) => {
    observer.disconnect();
    lineage = event.composedPath().filter((part) => part instanceof HTMLElement);
    if (!lineage[0]?.matches(":focus-visible")) return;
    // No subtree is watched, so the numbers of a playing run cost nothing here.
    for (const part of lineage) observer.observe(part, { childList: true, attributeFilter: ["disabled"] });
  });
}
