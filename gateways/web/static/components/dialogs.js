// The contents of the dialogs that show a game's rules, an invitation and a rejoin code.

import { app, showDialog } from "../app.js";
import { h } from "../dom.js";

/** @import { Game, PressEvent } from "#types" */

/** @param {Partial<Game>} game */
export function rulesButton(game) {
  const paragraphs = () => game.rules.split("\n\n").map((text) => h("p", text));
  const controls = () => game.module?.controls && h("p.report", game.module.controls);
  const onclick = () => showDialog(`How to play ${game.title}`, () => [paragraphs(), controls()]);
  return game.rules && h("button.small", { onclick }, "Rules");
}

/**
 * @param {string} label
 * @param {string} value
 */
export function copyField(label, value) {
  /** @param {PressEvent} event */
  async function copy({ currentTarget: button }) {
    button.parentElement.querySelector("input").select();
    // Over plain HTTP, as on a home network, there is no `navigator.clipboard`.
    const copied = document.execCommand("copy") ||
      (await navigator.clipboard?.writeText(value).then(
        () => true,
        () => false,
      ));
    button.firstChild.nodeValue = copied ? "Copied" : "Copy";
  }
  return h(
    ".inline",
    h("input", { readonly: true, value, "aria-label": label }),
    h("button", { onclick: copy }, "Copy"),
  );
}

/** @param {string} code */
export function shareDetails(code) {
  const url = `${app.url}/?join=${code}`;
  const isLocal = /^(localhost|127\.|\[::1\])/.test(new URL(url).hostname);
  return h(
    ".share",
    h("img", { src: `/qr/${code}.svg`, alt: "The invitation as a QR code" }),
    h(
      ".stack",
      h("p.note", "Table code ", h("code", code)),
      copyField("Invitation link", url),
      navigator.share &&
        h("button", { onclick: () => navigator.share({ url }).catch(() => {}) }, "Share…"),
      h(
        "p.note",
        isLocal
          ? "This link works on this computer only. For friends, open the address that the server prints when it is started with --host 0.0.0.0."
          : `In a terminal, friends type: join ${code}`,
      ),
    ),
  );
}

/** @param {string} token */
export function rejoinDetails(token) {
  return [
    h(
      "p",
      "On a device that is not yours, or in a terminal, enter this rejoin code or open the link. Keep both to yourself: whoever has one has your seat.",
    ),
    copyField("Rejoin code", token),
    // After the #, so that it reaches no server's log.
    copyField("Link to your seat", `${app.url}/#/seat/${token}`),
  ];
}
