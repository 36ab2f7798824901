// The screen for creating, joining, running and leaving a club. `#/club/CODE` joins one.

import { app, confirm, navigate, redirectOnError, redraw, toast, tryRequest } from "../app.js";
import { enterClub, forgetClub, knownClubs } from "../clubs.js";
import { h } from "../dom.js";
import { isolate } from "../format.js";
import { onMe, refreshMe } from "../player.js";
import { request } from "../socket.js";
import { adminTools, members } from "../components/club-admin.js";
import { clubTournaments, loadClubTournaments } from "../components/club-tournaments.js";
import { codeForm } from "../components/code-form.js";
import { copyField } from "../components/dialogs.js";
import { nameForm } from "../components/name-form.js";
import { libraryLinks } from "./library.js";

/** @import { Club, FormEvent, Reply, Screen } from "#types" */

const CLUB_FEATURES = "its own room, tables, history, standings, decks and levels";

let isCreating = false;
/** @type {Reply<"members"> | null} */
let details = null;
/** @type {(() => unknown) | null} */
let stopListening = null;

async function loadMembers() {
  await loadClubTournaments();
  details = app.club && await request("members").catch(/** @returns {null} */ () => null);
  redraw();
}

/** @param {Error} error */
const showError = ({ message }) => toast(message);
/** @param {string} code */
const enter = (code) => enterClub(code).then(refreshMe).then(loadMembers, showError);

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
async function leave({ name, code }) {
  const isSure = await confirm({
    title: `Leave ${isolate(name)}?`,
    text:
      `You drop out of its standings. To come back, you will need its link, or its code: ${code}`,
    action: "Leave it",
    cancel: "Stay",
  });
  if (!isSure || (app.me && !(await tryRequest("leave_club")))) return;
  forgetClub(code);
  await enter("");
}

/** @param {Club} club */
function currentClub(club) {
  const { name, code } = club;
  return h(
    "section.panel.stack",
    { key: code },
    h("h1", h("bdi", name)),
    h("p", `You are in this club, which has ${CLUB_FEATURES}.`),
    !app.me && nameForm("Become a member", loadMembers),
    libraryLinks(),
    h("h2", "Bring in your group"),
    h(".field", h("span.note", "Its code"), copyField("Club code", code)),
    // After the #, so that it reaches no server's log.
    h(
      ".field",
      h("span.note", "A link that joins it"),
      copyField("Link to the club", `${app.url}/#/club/${code}`),
    ),
    h("p.note", "Whoever has the code or the link can join, once, for all their devices."),
    h(
      ".actions",
      h("a.button.primary", { href: "#/home" }, "Pick a game"),
      h("button", { onclick: () => enter("") }, "Play outside it"),
      h("button", { onclick: () => leave(club) }, "Leave the club"),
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
const knownClubRow = ({ name, code }) =>
  h(
    "li",
    { key: code },
    h("strong.what", h("bdi", name)),
    h(
      "button.small.primary",
      { "aria-label": `Enter ${name}`, onclick: () => enter(code) },
      "Enter",
    ),
  );

/** @type {Screen} */
export const club = {
  link: () => (app.club ? h("bdi.chip", { title: "Your club" }, app.club.name) : "Clubs"),
  allowsAnonymous: true,
  title: () => app.club?.name ?? "Clubs",

  close() {
    stopListening?.();
    details = null;
  },

  async open(code) {
    if (code) {
      return await enterClub(code).then(refreshMe).then(
        () => navigate("club", true),
        (error) => redirectOnError(error, "club"),
      );
    }
    stopListening = onMe(loadMembers);
    await loadMembers();
  },

  draw() {
    const others = knownClubs().filter(({ code }) => code !== app.club?.code);
    return h(
      ".club.narrow.stack",
      app.club
        ? [currentClub(app.club), clubTournaments(), details && members(details), adminTools()]
        : joinOrCreate(),
      others.length > 0 &&
        h(
          "section.panel",
          { key: "known" },
          h("h2", app.club ? "Your other clubs" : "Your clubs"),
          h("ul.rows", others.map(knownClubRow)),
        ),
    );
  },
};
