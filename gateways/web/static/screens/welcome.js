// Asks for a name, in front of whichever screen needs one.

import { go } from "../app.js";
import { h } from "../dom.js";
import { nameForm } from "../parts/name.js";

export const welcome = {
  draw: () =>
    h(
      "section.lone.panel.stack",
      h("img", { src: "/static/icon.svg", alt: "", width: 64, height: 64 }),
      h("h1", "It’s game night"),
      h("p.note", "No account needed. What should the others call you?"),
      nameForm("Let’s play", () => go(location.hash.slice(2), true)),
    ),
};
