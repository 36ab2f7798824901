// The page layout around every screen: the top bar, notices and the open dialog.

import { app, closeDialog, showDialog, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { SCREENS } from "../screens/index.js";
import { session } from "../table-session.js";
import { nameForm } from "./name-form.js";

/** @import { Child, Screen } from "#types" */

/** @param {typeof app.dialog} dialog */
function dialog({ title, draw }) {
  return h(
    "dialog",
    {
      key: title,
      "aria-label": title,
      mounted: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
      onclose: withRedraw(() => (app.dialog = null)),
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
  );
}

/**
 * @param {Screen | null} current
 * @param {Child} content
 */
export function layout(current, content) {
  const rename = () => showDialog("Change your name", () => nameForm("Save", closeDialog));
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
        h("img", { src: "/static/icon.svg", alt: "", width: 28, height: 28 }),
        "gamenight",
      ),
      h("nav", { "aria-label": "Main" }, links.map(link)),
      app.name &&
        h(
          "button.me.small",
          { "aria-label": `${app.name}: change your name`, onclick: rename },
          app.name,
        ),
    ),
    h("main", { tabindex: -1 }, content),
    h(
      ".notices",
      { role: "alert" },
      (app.connection === "down" || session?.ended === "offline") && h("p.banner", "Reconnecting…"),
      app.toast && h("p.toast", { key: app.toast.text }, app.toast.text),
    ),
    app.dialog && dialog(app.dialog),
  ];
}
