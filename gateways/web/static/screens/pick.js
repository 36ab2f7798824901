// The host's screens for choosing a room's next game, and then its options.

import { app, navigate, tryRequest, withRedraw } from "../app.js";
import { enterClub } from "../clubs.js";
import { h } from "../dom.js";
import { botLabel, capitalize, playerRange, pluralize, usualBot } from "../format.js";
import { iconOf } from "../games.js";
import { isHost, room } from "../room-session.js";
import { closeSession, session } from "../table-session.js";
import { loadCatalog } from "../components/content-picker.js";
import { rulesButton } from "../components/dialogs.js";
import { newOptions, optionsForm } from "../components/options.js";
import { awayNote } from "../components/room-next.js";

/** @import { Draft, Game, Screen } from "#types" */

/** @type {Map<string, Draft & { split: boolean }>} */
const drafts = new Map(); // so that choices last the evening
/** @type {Game[]} */
let games = []; // ordered when the list opens, so that none moves as people come and go

/**
 * How a game suits the people who want to play.
 * @param {Game} game
 */
function fitOf({ min_seats, max_seats, bots }) {
  const people = room.next_up.length;
  const missing = min_seats - people;
  if (missing > 0 && bots.length && people) {
    return { rank: 1, kind: "fair", text: `With ${pluralize(missing, "bot")}` };
  }
  if (missing > 0) {
    return { rank: 2, kind: "poor", text: `Needs ${pluralize(missing, "more player")}` };
  }
  if (people <= max_seats) return { rank: 0, kind: "good", text: `Suits ${people}` };
  return { rank: 1, kind: "fair", text: `${max_seats} to a table` };
}

/** @param {Game} game */
function draftFor(game) {
  const key = `${room.id} ${game.name}`;
  if (!drafts.has(key)) {
    const isLast = room.game === game.name;
    drafts.set(key, {
      options: isLast ? { ...room.options } : newOptions(game),
      listed: false,
      friendly: isLast && room.friendly,
      split: isLast ? room.split : true,
      strategy: (isLast && room.bots[0]) || usualBot(game),
      bots: isLast ? room.bots.length : 0,
    });
  }
  return drafts.get(key);
}

/** @param {Game} game */
function choice(game) {
  const { kind, text } = fitOf(game);
  return h(
    "a.game.panel",
    { key: game.name, href: `#/pick/${game.name}` },
    h("span.icon", { "aria-hidden": true }, iconOf(game)),
    h(
      "div",
      h("h2", game.title),
      h("p.note", capitalize(game.summary)),
      h(`span.chip.${kind}`, text),
    ),
  );
}

const tournamentChoice = () =>
  h(
    "a.game.panel",
    { href: "#/organise" },
    h("span.icon", { "aria-hidden": true }, "🏆"),
    h("div", h("h2", "Tournament"), h("p.note", "A knockout, a league or a series")),
  );

/**
 * @param {string} back
 * @param {string} title
 * @param {Game} [game]
 */
const bar = (back, title, game) =>
  h(
    ".table-bar",
    h("a.button.small", { href: `#/${back}`, "aria-label": "Back" }, "‹"),
    h("h1", title),
    game && rulesButton(game),
  );

/**
 * The numbers of bots that can join the people who want to play, fewest first.
 * @param {Game} game
 */
function botCounts({ bots, min_seats, max_seats }) {
  const people = room.next_up.length;
  const fewest = Math.max(0, min_seats - people);
  if (!bots.length || people >= max_seats) return [0];
  return Array.from({ length: max_seats - people - fewest + 1 }, (_, index) => fewest + index);
}

/** @param {Game} game */
function setUp(game) {
  const draft = draftFor(game);
  const people = room.next_up.length;
  const counts = botCounts(game);
  const bots = counts.includes(draft.bots) ? draft.bots : counts[0];
  const isCrowd = people > game.max_seats;
  const missing = people ? game.min_seats - people - bots : 1;

  function start() {
    if (!document.forms.namedItem("options").reportValidity()) return;
    return tryRequest("room_play", {
      game: game.name,
      options: draft.options,
      friendly: Boolean(draft.friendly),
      split: isCrowd && draft.split,
      bots: Array(bots).fill(draft.strategy),
    });
  }
  /**
   * @param {boolean} split
   * @param {string} label
   */
  const seating = (split, label) =>
    h(
      "button",
      { "aria-pressed": draft.split === split, onclick: withRedraw(() => (draft.split = split)) },
      label,
    );
  const botPickers = h(
    ".inline",
    h(
      "select",
      {
        "aria-label": "Number of bots",
        value: bots,
        onchange: withRedraw(({ target }) => (draft.bots = Number(target.value))),
      },
      counts.map((value) => h("option", { value }, value ? pluralize(value, "bot") : "No bots")),
    ),
    h(
      "select",
      {
        "aria-label": "Bot",
        value: draft.strategy,
        disabled: !bots,
        onchange: withRedraw(({ target }) => (draft.strategy = target.value)),
      },
      game.bots.map((value) => h("option", { value }, botLabel(game, value))),
    ),
  );

  let plan = `${pluralize(people, "player")}${bots ? ` and ${pluralize(bots, "bot")}` : ""}.`;
  if (missing > 0) plan = `It needs ${pluralize(missing, "more player")}.`;
  if (isCrowd) {
    plan = draft.split
      ? `${people} players, up to ${game.max_seats} at each table.`
      : `${game.max_seats} play. The others watch, and are first in line for the next game.`;
  }
  return [
    bar("pick", game.title, game),
    h(
      "section.start.panel.stack",
      h(
        ".title",
        h("span.icon", { "aria-hidden": true }, iconOf(game)),
        h("p.what", capitalize(game.summary), h("span.of", playerRange(game))),
      ),
      h("button.primary.big", { disabled: missing > 0, onclick: start }, "Start the game"),
      isCrowd && h(
        ".pair",
        { role: "group", "aria-label": "Seating" },
        seating(true, "Several tables"),
        seating(false, "One table"),
      ),
      counts.at(-1) > 0 && botPickers,
      h("p.note", { role: "status" }, plan),
      awayNote(),
    ),
    optionsForm(game, draft, { inRoom: true }),
  ];
}

/** A room plays with its own club's decks and levels, or else the server's, so the tab goes there. */
export async function useRoomsLibrary() {
  if ((app.club?.name ?? null) === room.club) return;
  if (session) closeSession();
  await enterClub(app.me.clubs.find(({ name }) => name === room.club)?.code ?? "");
}

/** @type {Screen} */
export const pick = {
  keepsTable: true,
  title: (name) => app.games.get(name)?.title ?? "Pick a game",

  async open(name) {
    if (!room) return navigate("home", true);
    if (!isHost() || room.playing) return navigate(`room/${room.code}`, true);
    games = [...app.games.values()].sort((a, b) => fitOf(a).rank - fitOf(b).rank);
    if (!app.games.get(name)?.content_kind) return;
    await useRoomsLibrary();
    await loadCatalog(app.games.get(name));
  },

  draw(name) {
    if (!room) return null;
    const game = app.games.get(name);
    return h(
      ".pick.room.stack",
      game ? setUp(game) : [
        bar(`room/${room.code}`, "Pick a game"),
        h(".games", games.map(choice), tournamentChoice()),
      ],
    );
  },
};
