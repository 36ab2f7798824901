// The page layout around every screen: the top bar, notices and the open dialog.

import { app, closeDialog, isOffline, redraw, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { SCREENS } from "../screens/index.js";
import { session } from "../table-session.js";
import { avatar } from "./avatar.js";

/** @import { Child, Screen } from "#types" */

function notices() {
  return h(
    ".notices",
    { role: "alert" },
    (isOffline() || session?.ended === "offline") && h("p.banner", "Reconnecting…"),
    app.toast && h("p.toast", { key: app.toast.text }, app.toast.text),
  );
}

/** Draws the open dialog, or closes it if its reason has gone. */
function dialog() {
  const shown = app.dialog;
  if (shown?.isWanted && !shown.isWanted()) {
    app.dialog = null;
    redraw();
  }
  if (!app.dialog) return null;
  const { title, draw } = shown;
  return h(
    "dialog",
    {
      key: title,
      "aria-label": title,
      mounted: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
      onclose: withRedraw(() => app.dialog === shown && (app.dialog = null)),
    },
    h(
      ".stack",
      h(
        "header",
        h("h2", title),
        h("button.small", { "aria-label": "Close", onclick: closeDialog }, "✕"),
      ),
      draw(),
    ),
    notices(), // outside it, they would be behind the backdrop
  );
}

/**
 * @param {Screen | null} current
 * @param {Child} content
 */
export function layout(current, content) {
  const links = Object.entries(SCREENS).filter(([, screen]) => screen.link);
  /** @param {[string, Screen]} entry */
  const link = ([name, screen]) =>
    h("a", { href: `#/${name}`, "aria-current": screen === current }, screen.link());
  return [
    h(
      "header.top",
      h(
        "a.brand",
        { href: "#/home" },
        h("img", { src: import.meta.resolve("../icon.svg"), alt: "", width: 28, height: 28 }),
        "gamenight",
      ),
      h("nav", { "aria-label": "Main" }, links.map(link)),
      app.me &&
        h(
          "a.me.button.small",
          { href: "#/me", "aria-label": `${app.name}: you and your devices` },
          avatar(app.me),
          h("bdi", app.name),
        ),
    ),
    h("main", { tabindex: -1 }, content),
    dialog() ?? notices(),
  ];
}
