// Loads the page's script, or says why it cannot start. It is built as ES5, which has no `const`, so that
// it runs in the browsers that are too old for the rest.

var splash = /** @type {HTMLElement} */ (document.getElementById("splash"));

/** @param {"starting" | "too-old" | "not-loaded" | "crashed"} state The id of the one part to show. */
function show(state) {
  Array.prototype.forEach.call(splash.querySelectorAll("[id]"), (part) => {
    part.hidden = part.id !== state;
  });
}

// Popovers are the newest thing that the page needs. They came with the releases that build.js names.
if ("showPopover" in HTMLElement.prototype) {
  show("starting");
  addEventListener("error", (event) => {
    /** @type {HTMLElement} */ (splash.querySelector("#crashed code")).textContent = event.message;
    show("crashed"); // to no effect once the page has started, and has removed the splash
  });
  document.head.appendChild(
    Object.assign(document.createElement("script"), {
      type: "module",
      src: "app.js",
      onerror: () => show("not-loaded"),
    }),
  );
} else {
  show("too-old");
}
