// What an entrant and an organiser can do about a tournament: its buttons and its dialogs.

import { app, closeDialog, confirm, showDialog, tryRequest, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { botLabel, pluralize, usualBot } from "../format.js";
import { gameOf } from "../games.js";
import { entrantLabel, entrantOf, roundName } from "./tournament-board.js";

/** @import { Entrant, Fixture, FormEvent, Tournament } from "#types" */

/** @typedef {{ code: string, tournament: Tournament }} Followed A tournament, and its room's code. */

/** @type {[minutes: number, label: string][]} */
export const SHORT_SPANS = [[2, "2 minutes"], [5, "5 minutes"], [10, "10 minutes"], [
  30,
  "30 minutes",
]];
/** @type {typeof SHORT_SPANS} */
export const LONG_SPANS = [[1440, "A day"], [4320, "3 days"], [10080, "A week"], [
  20160,
  "2 weeks",
]];

let strategy = ""; // of the next bot

/** @param {Tournament} tournament */
export const myEntry = ({ entrants }) => entrants.find(({ player }) => player === app.me?.id);
/** @param {Tournament} tournament */
export const isOrganiser = ({ organisers }) => organisers.includes(app.me?.id);

/** @param {Followed} followed */
const about = ({ code, tournament }) => ({ code, tournament: tournament.number });

/**
 * Who has entered, with the buttons to enter, to add bots and to start.
 * @param {Followed} followed
 */
export function entries(followed) {
  const { tournament } = followed;
  const { entrants, min_entrants, max_entrants } = tournament;
  const [game, runsIt, mine] = [gameOf(tournament), isOrganiser(tournament), myEntry(tournament)];
  const bot = game.bots?.includes(strategy) ? strategy : usualBot(game);
  const missing = min_entrants - entrants.length;
  /** @param {Entrant} entrant */
  const row = (entrant) =>
    h(
      "li",
      { key: entrant.number },
      entrantLabel(entrant),
      runsIt && entrant !== mine && h("button.small", {
        "aria-label": `Take out ${entrant.name}`,
        onclick: () =>
          tryRequest("room_tournament_withdraw", { ...about(followed), entrant: entrant.number }),
      }, "✕"),
    );
  const addBot = () =>
    tryRequest("room_tournament_fill", { ...about(followed), places: entrants.length + 1, bot });
  return [
    runsIt && h("button.primary.big", {
      disabled: missing > 0,
      onclick: () => tryRequest("room_tournament_start", about(followed)),
    }, "Start the tournament"),
    app.me && h(
      "label.tick",
      h("input", {
        type: "checkbox",
        checked: Boolean(mine),
        onclick(event) {
          event.preventDefault(); // it is ticked when the server says so
          tryRequest(mine ? "room_tournament_withdraw" : "room_tournament_enter", about(followed));
        },
      }),
      "I’m playing",
    ),
    runsIt && bot && h(
      ".inline",
      h(
        "select",
        {
          "aria-label": "Bot",
          value: bot,
          onchange: withRedraw(({ target }) => (strategy = target.value)),
        },
        game.bots.map((value) => h("option", { value }, botLabel(game, value))),
      ),
      h("button", { disabled: entrants.length >= max_entrants, onclick: addBot }, "Add a bot"),
    ),
    h(
      "p.note",
      { role: "status" },
      `${entrants.length} entered. `,
      missing > 0 ? `It needs ${missing} more.` : !runsIt && "The organiser starts it.",
    ),
    h("ul.entrants", { "aria-label": "Entrants" }, entrants.map(row)),
  ];
}

/**
 * @param {Followed} followed
 * @param {Entrant} entrant
 */
async function withdraw(followed, entrant) {
  const isMe = entrant === myEntry(followed.tournament);
  const agreed = await confirm({
    title: isMe ? "Withdraw?" : `Withdraw ${entrant.name}?`,
    text:
      "The results so far stand, and the remaining games are given up. There is no way back in.",
    action: "Withdraw",
  });
  if (agreed) {
    tryRequest("room_tournament_withdraw", { ...about(followed), entrant: entrant.number });
  }
}

/** @param {Followed} followed */
function showWithdrawals(followed) {
  const staying = followed.tournament.entrants.filter(({ withdrawn }) => !withdrawn);
  const choice = (/** @type {Entrant} */ entrant) =>
    h("button", { onclick: () => withdraw(followed, entrant) }, entrantLabel(entrant));
  showDialog("Who is withdrawing?", () => h(".pair", staying.map(choice)));
}

/** @param {Followed} followed */
function showDeadline(followed) {
  /** @param {number} minutes */
  const set = async (minutes) =>
    (await tryRequest("room_tournament_deadline", { ...about(followed), minutes })) &&
    closeDialog();
  const spans = followed.tournament.together ? SHORT_SPANS : LONG_SPANS;
  async function endNow() {
    const text = "The games that are on end at once, and are decided as at a deadline.";
    if (await confirm({ title: "End the round?", text, action: "End it" })) set(0);
  }
  showDialog("How much longer?", () => [
    h(
      ".pair",
      spans.map(([minutes, label]) => h("button", { onclick: () => set(minutes) }, label)),
    ),
    h("button", { onclick: endNow }, "End the round now"),
    h("p.note", unfinishedRule(followed.tournament)),
  ]);
}

/** @param {Followed} followed */
async function cancel(followed) {
  const agreed = await confirm({
    title: `Cancel ${followed.tournament.name}?`,
    text: "Its games end, and nobody wins it.",
    action: "Cancel the tournament",
    cancel: "Keep it",
  });
  if (agreed) tryRequest("room_tournament_cancel", about(followed));
}

/**
 * The buttons for all that is not about one match.
 * @param {Followed} followed
 */
export function management(followed) {
  const { tournament } = followed;
  const [runsIt, mine] = [isOrganiser(tournament), myEntry(tournament)];
  const isPlaying = tournament.status === "playing";
  return [
    isPlaying && mine && !mine.withdrawn &&
    h("button", { onclick: () => withdraw(followed, mine) }, "Withdraw"),
    isPlaying && runsIt && [
      h("button", { onclick: () => showWithdrawals(followed) }, "Withdraw someone"),
      h("button", {
        disabled: !tournament.matches.some(({ is_live }) => is_live),
        onclick: () => showDeadline(followed),
      }, "Set a deadline"),
    ],
    (isPlaying || tournament.status === "open") && runsIt &&
    h("button", { onclick: () => cancel(followed) }, "Cancel it"),
  ];
}

/**
 * The organiser's form for a match's result.
 * @param {Followed} followed
 * @param {Fixture} match
 */
export function showCorrection(followed, match) {
  const { tournament } = followed;
  const { format } = tournament;
  const sides = match.entrants.map((number) => entrantOf(tournament, number));
  const fields = { ...about(followed), match: match.number };
  const winners = new Set(match.outcome?.winners);
  const scores = sides.map((_, at) => String(match.outcome?.scores[at] ?? ""));
  /** @param {FormEvent} event */
  async function save(event) {
    event.preventDefault();
    const result = {
      winners: [...winners],
      scores: scores.some(Boolean) ? scores.map(Number) : [],
    };
    if (await tryRequest("room_tournament_correct", { ...fields, ...result })) closeDialog();
  }
  async function replay() {
    const text = match.is_live ? "The game that is on is ended." : "Its result is struck out.";
    if (await confirm({ title: "Play it again?", text, action: "Play it again" })) {
      tryRequest("room_tournament_replay", fields);
    }
  }
  /** @param {number} number */
  function toggle(number) {
    if (winners.delete(number)) return;
    if (format !== "series") winners.clear();
    winners.add(number);
  }
  /**
   * @param {Entrant} entrant
   * @param {number} at
   */
  const row = (entrant, at) =>
    h(
      ".result-row",
      h(
        "label.tick",
        h("input", {
          type: "checkbox",
          checked: winners.has(entrant.number),
          onchange: withRedraw(() => toggle(entrant.number)),
        }),
        entrantLabel(entrant),
      ),
      h("input", {
        type: "number",
        placeholder: "Score",
        "aria-label": `${entrant.name}’s score`,
        value: scores[at],
        oninput: ({ target }) => (scores[at] = target.value),
      }),
    );
  const advice = format === "knockout"
    ? "Tick the winner. With a new winner, the matches that follow from this one are played again."
    : "Tick who won, or nobody for a draw.";
  showDialog(`${roundName(tournament, match.round)}: the result`, () =>
    h(
      "form.stack",
      { onsubmit: save },
      h("p.note", advice, match.is_live && " Saving ends the game that is on."),
      sides.map(row),
      h(
        ".pair",
        h("button", { type: "button", onclick: replay }, "Play it again"),
        h("button.primary", { disabled: format === "knockout" && !winners.size }, "Save"),
      ),
    ));
}

/** @param {Tournament} tournament */
const unfinishedRule = ({ format }) =>
  ({
    league: "At a deadline, someone who has not come loses. Otherwise the game is a draw.",
    knockout:
      "At a deadline, someone who has not come is out. Otherwise the better seed goes through.",
    series: "A game that is unfinished at a deadline counts for nobody.",
  })[format];

/** @param {Tournament} tournament */
export function showRules(tournament) {
  const paragraphs = {
    league: [
      "A win is 3 points, and a draw is 1.",
      "A tie goes to whoever did better between those tied, then to more wins, then to the difference in scores. After that it is shared.",
      "If someone withdraws, their results stand and their opponents win the rest.",
    ],
    knockout: [
      "The seeds are drawn by lot, with bots last. The first seeds get any byes.",
      "A drawn game is played again, the other way round. After three draws the better seed goes through.",
      "If someone withdraws, their opponent goes through.",
    ],
    series: [
      `The scores are added up${
        tournament.rounds ? ` over ${pluralize(tournament.rounds, "game")}` : ""
      }, or the wins in a game with no score. A tie goes to more wins, and after that it is shared.`,
      "If someone withdraws, the others play on while there are enough of them.",
    ],
  }[tournament.format];
  showDialog(
    `How a ${tournament.format} works`,
    () => [...paragraphs, unfinishedRule(tournament)].map((text) => h("p", text)),
  );
}
