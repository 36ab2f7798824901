// Making, joining and leaving a club. `#/club/CODE` is a link that joins one.

import { app, change, closeDialog, giveUp, go, redraw, showDialog, toast } from "../app.js";
import { enterClub, forgetClub, knownClubs } from "../clubs.js";
import { h } from "../dom.js";
import { ask } from "../link.js";
import { codeForm } from "../parts/code.js";
import { copyable } from "../parts/dialogs.js";

const ITS_OWN = "its own tables, queues, history, standings, decks and levels";

let isFounding = false;

const complain = ({ message }) => toast(message);
const enter = (code) => enterClub(code).then(redraw, complain);

async function found(event) {
  event.preventDefault();
  if (isFounding) return; // a double tap
  isFounding = true;
  const name = event.target.elements.club.value;
  await ask("create_club", { name }).then(({ code }) => enter(code), complain);
  isFounding = false;
}

function inside({ name, code }) {
  return h(
    "section.panel.stack",
    { key: code },
    h("h1", h("bdi", name)),
    h("p", `You are in this club, which has ${ITS_OWN}.`),
    h("h2", "Bring in your group"),
    h(".field", h("span.note", "Its code"), copyable("Club code", code)),
    // After the #, so that it reaches no server's log.
    h(
      ".field",
      h("span.note", "A link that joins it"),
      copyable("Link to the club", `${app.url}/#/club/${code}`),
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

function outside() {
  const label = "Name of the club";
  return [
    h("h1", "Clubs"),
    h("p", `A club gives your group ${ITS_OWN}.`),
    h("section.panel.stack", h("h2", "Join one"), codeForm("Club code", "Join", enter)),
    h(
      "section.panel.stack",
      h("h2", "Start one"),
      h(
        "form.inline",
        { onsubmit: found },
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

function known({ name, code }) {
  const forget = change(() => {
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

export const club = {
  link: () => (app.club ? h("bdi.chip", { title: "Your club" }, app.club.name) : "Clubs"),
  nameless: true,
  title: () => app.club?.name ?? "Clubs",

  async open(code) {
    if (!code) return;
    await enterClub(code).then(
      () => go("club", true),
      (error) => giveUp(error, "club"),
    );
  },

  draw() {
    const others = knownClubs().filter(({ code }) => code !== app.club?.code);
    return h(
      ".clubs.stack",
      app.club ? inside(app.club) : outside(),
      others.length > 0 &&
        h(
          "section.panel",
          { key: "known" },
          h("h2", "Clubs that you have been in"),
          h("ul.rows", others.map(known)),
        ),
    );
  },
};
