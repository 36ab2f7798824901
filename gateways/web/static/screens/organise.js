// The host's screen for making a tournament in their room. `#/organise/later` is for one over weeks.

import { app, navigate, redraw, toast, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { room } from "../room-session.js";
import { request } from "../socket.js";
import { tournamentPath } from "../tournament-feed.js";
import { loadCatalog } from "../components/content-picker.js";
import { optionsForm } from "../components/options.js";
import { LONG_SPANS, SHORT_SPANS } from "../components/tournament-controls.js";
import { useRoomsLibrary } from "./pick.js";

/** @import { Draft, FieldEvent, Game, Screen, Tournament } from "#types" */

/** @type {[Tournament["format"], string, string][]} */
const FORMATS = [
  ["knockout", "Knockout", "Two to a game. The winner goes on, until one is left."],
  ["league", "League", "Two to a game, and everyone meets everyone."],
  ["series", "Series", "All at one table, for several games and a running total."],
];
const A_WEEK = 7 * 24 * 60; // in minutes
const SERIES_LENGTHS = [2, 3, 4, 5, 7, 10, 15, 20];

const newPlan = () => ({
  game: "",
  format: FORMATS[0][0],
  name: "",
  legs: 1,
  games: 3,
  together: true,
  minutes: 0,
  key: String(Math.random()), // so that a double tap makes one tournament
});
let plan = newPlan();
/** @returns {Draft} */
const newDraft = () => ({ options: {}, listed: false, strategy: "", bots: 0 });
let draft = newDraft();

/** @param {Game} game */
function suits({ min_seats, max_seats, drop_in }) {
  const seats = max_seats >= 2 && (plan.format === "series" || min_seats <= 2);
  return seats && (plan.together || !drop_in);
}

/** Keeps the plan's game one that suits it, and loads that game's decks or levels. */
async function settle() {
  const games = [...app.games.values()].filter(suits);
  const game = games.find(({ name }) => name === plan.game) ?? games[0];
  if (!game) return;
  if (game.name !== plan.game) [plan.game, draft] = [game.name, newDraft()];
  if (!game.content_kind) return;
  await useRoomsLibrary();
  await loadCatalog(game);
  redraw();
}

/**
 * @template {string | number | boolean} T
 * @param {string} label
 * @param {T} chosen
 * @param {[T, string][]} choices
 * @param {(value: T) => void} set
 */
function select(label, chosen, choices, set) {
  const onchange = withRedraw((/** @type {FieldEvent} */ { target }) => {
    set(choices[target.selectedIndex][0]);
    settle();
  });
  const options = choices.map(([value, text]) => h("option", { value: String(value) }, text));
  return h(
    "label.field",
    { key: label },
    h("span", label),
    h("select", { "aria-label": label, value: String(chosen), onchange }, options),
  );
}

/** @param {boolean} together */
function setTogether(together) {
  Object.assign(plan, { together, minutes: together ? 0 : A_WEEK });
}

async function create() {
  if (!document.forms.namedItem("options").reportValidity()) return;
  const { game, format, name, together, key } = plan;
  const { options, friendly = false } = draft;
  const games = { knockout: 1, league: plan.legs, series: plan.games }[format];
  const fields = { game, format, name, together, games, round_minutes: plan.minutes, key };
  try {
    const { number } = await request("room_tournament_new", { ...fields, options, friendly });
    navigate(together ? `room/${room.code}` : tournamentPath(room.code, number), true);
  } catch (error) {
    toast(error.message);
  }
}

function form() {
  const games = [...app.games.values()].filter(suits);
  const spans = plan.together ? SHORT_SPANS : LONG_SPANS;
  /** @param {(typeof FORMATS)[number]} format */
  const formatButton = ([format, label]) =>
    h("button", {
      "aria-pressed": plan.format === format,
      onclick: withRedraw(() => {
        plan.format = format;
        settle();
      }),
    }, label);
  return h(
    "section.panel.stack",
    h(".pair.formats", { role: "group", "aria-label": "Format" }, FORMATS.map(formatButton)),
    h("p.note.format-note", FORMATS.find(([format]) => format === plan.format)[2]),
    h(
      ".fields",
      select("Game", plan.game, games.map(({ name, title }) => [name, title]), (name) => {
        [plan.game, draft] = [name, newDraft()];
      }),
      select(
        "When",
        plan.together,
        [[true, "Now, together"], [false, "In our own time"]],
        setTogether,
      ),
      select(
        "Time for a round",
        plan.minutes,
        [[0, "No limit"], ...spans],
        (n) => (plan.minutes = n),
      ),
      plan.format === "league" &&
        select("Everyone meets", plan.legs, [[1, "Once"], [2, "Twice"]], (n) => (plan.legs = n)),
      plan.format === "series" &&
        select(
          "Games",
          plan.games,
          SERIES_LENGTHS.map((n) => [n, `${n}`]),
          (n) => (plan.games = n),
        ),
      h(
        "label.field",
        h("span", "Name"),
        h("input", {
          value: plan.name,
          maxlength: 40,
          placeholder: `${app.games.get(plan.game)?.title ?? ""} ${plan.format}`,
          oninput: ({ target }) => (plan.name = target.value),
        }),
      ),
    ),
    h("button.primary.big", { disabled: !games.length, onclick: create }, "Open it for entries"),
  );
}

/** @type {Screen} */
export const organise = {
  keepsTable: true,
  title: () => "New tournament",

  async open(when) {
    if (!room) return navigate("home", true);
    plan = { ...plan, name: "", key: newPlan().key };
    if (when === "later") setTogether(false);
    await settle();
  },

  draw() {
    const game = app.games.get(plan.game);
    return room && h(
      ".organise.room.stack",
      h(
        ".table-bar",
        h("a.button.small", { href: `#/room/${room.code}`, "aria-label": "Back" }, "‹"),
        h("h1", "New tournament"),
      ),
      form(),
      game && optionsForm(game, draft, { inRoom: true }),
    );
  },
};
