// The screen that makes this browser a player's device. `#/link/CODE` has the code filled in.

import { app, navigate, redirectOnError, redraw, toast } from "../app.js";
import { h } from "../dom.js";
import { addThisDevice } from "../player.js";
import { request } from "../socket.js";
import { avatar } from "../components/avatar.js";
import { codeForm } from "../components/code-form.js";

/** @import { Profile, Screen } from "#types" */

/** @type {Profile | null} */
let owner = null; // of the code
let problem = "";

/** @param {Profile} who */
const named = (who) => h("strong", avatar(who), " ", h("bdi", who.name));

const askForCode = () => [
  h("h1", "Be yourself here too"),
  h("p", "On a device where you already play, tap your name and then Add a device."),
  codeForm("Device code or recovery code", "Go", (code) => navigate(`link/${code}`)),
  h("a.aside", { href: "#/home" }, "Back"),
];

/**
 * Asks first, since anyone could have sent the link.
 * @param {string} code
 */
function offer(code) {
  /** @param {boolean | null} merge */
  const accept = (merge) => () =>
    addThisDevice(code, merge).then(() => {
      toast(`This device is now ${app.name}’s.`);
      navigate("home", true);
    }, ({ message }) => {
      problem = message;
      redraw();
    });
  const choices = app.me
    ? [
      h("p", "This device is ", named(app.me), "’s, and the code is ", named(owner), "’s."),
      h("button.primary", { onclick: accept(true) }, "We are the same person: merge"),
      h(
        "p.note",
        "All games, clubs and standings are joined, for good. Do this only with a code that you made.",
      ),
      h("button", { onclick: accept(false) }, "Switch without merging"),
      h(
        "p.note",
        "You will need another device or a recovery code to be ",
        named(app.me),
        " again.",
      ),
    ]
    : [
      h("p", "Play as ", named(owner), " on this device?"),
      h("button.primary", { onclick: accept(null) }, "Yes, that’s me"),
    ];
  return [
    h("h1", "Add this device"),
    choices,
    problem && h("p.error", { role: "alert" }, problem),
    h("a.aside", { href: "#/home" }, "Cancel"),
  ];
}

/** @type {Screen} */
export const link = {
  allowsAnonymous: true,
  title: () => "Add this device",

  async open(code) {
    [owner, problem] = [null, ""];
    if (!code) return;
    const found = await request("code_owner", { code }).catch((error) =>
      redirectOnError(error, "link")
    );
    if (!found) return;
    if (found.id !== app.me?.id) return (owner = found);
    toast("This device is already yours. Use that code on the other one.");
    navigate("me", true);
  },

  draw: (code) =>
    (owner || !code) && h("section.lone.panel.stack", code ? offer(code) : askForCode()),
};
