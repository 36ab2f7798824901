// The form for typing a code.

import { h } from "../dom.js";

/** `use` gets the code bare, and fit for an address. */
export function codeForm(label, button, use) {
  function onsubmit(event) {
    event.preventDefault();
    const typed = event.target.elements.code.value;
    use(encodeURIComponent(typed.replace(/[\s-]/g, "").toUpperCase()));
  }

  return h(
    "form.inline",
    { onsubmit },
    h("input", {
      name: "code",
      "aria-label": label,
      placeholder: label,
      required: true,
      autocomplete: "off",
      autocapitalize: "characters",
    }),
    h("button", button),
  );
}
