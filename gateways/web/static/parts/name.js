// The form for giving a name.

import { app, callMe, redraw } from "../app.js";
import { h } from "../dom.js";

let problem = "";

export function nameForm(label, then, ...more) {
  async function onsubmit(event) {
    event.preventDefault();
    problem = "";
    try {
      await callMe(event.target.elements.name.value);
      await then();
    } catch (error) {
      problem = error.message;
    }
    redraw();
  }

  function mounted(input) {
    problem = "";
    input.focus();
  }

  return h(
    "form.name.stack",
    { onsubmit },
    h(
      "label.field",
      h("span", "Your name"),
      h("input", {
        name: "name",
        value: app.name,
        required: true,
        autocomplete: "nickname",
        mounted,
      }),
    ),
    problem && h("p.error", { role: "alert" }, problem),
    h("button.primary", label),
    more,
  );
}
