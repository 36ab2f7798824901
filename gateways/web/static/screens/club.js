// The screen for creating, joining and leaving a club. `#/club/CODE` joins one.

import {
  app,
  closeDialog,
  navigate,
  redirectOnError,
  redraw,
  showDialog,
  toast,
  withRedraw,
} from "../app.js";
import { enterClub, forgetClub, knownClubs } from "../clubs.js";
import { h } from "../dom.js";
import { request } from "../socket.js";
import { codeForm } from "../components/code-form.js";
import { copyField } from "../components/dialogs.js";

/** @import { Club, FormEvent, Screen } from "#types" */

const CLUB_FEATURES = "its own tables, queues, history, standings, decks and levels";

let isCreating = false;

/** @param {Error} error */
const showError = ({ message }) => toast(message);
/** @param {string} code */
const enter = (code) => enterClub(code).then(redraw, showError);

/** @param {FormEvent} event */
async function createClub(event) {
  event.preventDefault();
  if (isCreating) return; // a double tap
  isCreating = true;
  const name = event.target.elements.club.value;
  await request("create_club", { name }).then(({ code }) => enter(code), showError);
  isCreating = false;
}

/** @param {Club} club */
function currentClub({ name, code }) {
  return h(
    "section.panel.stack",
    { key: code },
    h("h1", h("bdi", name)),
    h("p", `You are in this club, which has ${CLUB_FEATURES}.`),
    h("h2", "Bring in your group"),
    h(".field", h("span.note", "Its code"), copyField("Club code", code)),
    // After the #, so that it reaches no server's log.
    h(
      ".field",
      h("span.note", "A link that joins it"),
      copyField("Link to the club", `${app.url}/#/club/${code}`),
    ),
    h(
      "p.note",
      "Whoever has the code or the link is a member. Keep a copy: the server cannot look it up.",
    ),
    h(
      ".actions",
      h("a.button.primary", { href: "#/home" }, "Pick a game"),
      h("button", { onclick: () => enter("") }, "Leave the club"),
    ),
  );
}

function joinOrCreate() {
  const label = "Name of the club";
  return [
    h("h1", "Clubs"),
    h("p", `A club gives your group ${CLUB_FEATURES}.`),
    h("section.panel.stack", h("h2", "Join one"), codeForm("Club code", "Join", enter)),
    h(
      "section.panel.stack",
      h("h2", "Start one"),
      h(
        "form.inline",
        { onsubmit: createClub },
        h("input", {
          name: "club",
          "aria-label": label,
          placeholder: label,
          required: true,
          autocomplete: "off",
        }),
        h("button.primary", "Start"),
      ),
    ),
  ];
}

/** @param {Club} club */
function knownClubRow({ name, code }) {
  const forget = withRedraw(() => {
    forgetClub(code);
    closeDialog();
  });
  const confirm = () =>
    showDialog("Forget this club?", () => [
      h("p", "To come back to ", h("bdi", name), ", you will need its code: ", h("code", code)),
      h(
        ".actions",
        h("button", { onclick: closeDialog }, "Keep it"),
        h("button.primary", { onclick: forget }, "Forget it"),
      ),
    ]);
  return h(
    "li",
    { key: code },
    h("strong.what", h("bdi", name)),
    h("button.small", { "aria-label": `Forget ${name}`, onclick: confirm }, "Forget"),
    h(
      "button.small.primary",
      { "aria-label": `Enter ${name}`, onclick: () => enter(code) },
      "Enter",
    ),
  );
}

/** @type {Screen} */
export const club = {
  link: () => (app.club ? h("bdi.chip", { title: "Your club" }, app.club.name) : "Clubs"),
  allowsAnonymous: true,
  title: () => app.club?.name ?? "Clubs",

  async open(code) {
    if (!code) return;
    await enterClub(code).then(
      () => navigate("club", true),
      (error) => redirectOnError(error, "club"),
    );
  },

  draw() {
    const others = knownClubs().filter(({ code }) => code !== app.club?.code);
    return h(
      ".clubs.stack",
      app.club ? currentClub(app.club) : joinOrCreate(),
      others.length > 0 &&
        h(
          "section.panel",
          { key: "known" },
          h("h2", "Clubs that you have been in"),
          h("ul.rows", others.map(knownClubRow)),
        ),
    );
  },
};
