// The screen that asks for a name, shown in place of any screen that needs one.

import { navigate } from "../app.js";
import { h } from "../dom.js";
import { nameForm } from "../components/name-form.js";

/** @import { Screen } from "#types" */

/** @type {Screen} */
export const welcome = {
  draw: () =>
    h(
      "section.lone.panel.stack",
      h("img", { src: import.meta.resolve("../icon.svg"), alt: "", width: 64, height: 64 }),
      h("h1", "It’s game night"),
      h("p.note", "No account needed. What should the others call you?"),
      nameForm("Let’s play", () => navigate(location.hash.slice(2), true)),
    ),
};
