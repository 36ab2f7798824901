// Taboo on the shared screen: the clock between the two teams. A spectator never has the card.

/** @import { Child, CreateLayout, Update, UpdateEvent } from "#types" */

/** @typedef {Update<"taboo">["view"]["turn"]} Turn */

const VERDICTS = { guessed: "Got it!", buzzed: "Buzzed!", skipped: "Skipped" };
const VERDICT_MS = 1400;
const MAX_FEED = 4;
const LOW_S = 10;

/** @type {CreateLayout<"taboo">} */
export default function ({ h, avatar, redraw, secondsLeft }) {
  /** @type {{ kind: string, seat: number, text: string }[]} */
  let feed = []; // the typed clues and guesses for this card
  /** @type {Turn["played"]} */
  let played = []; // the last turn's cards
  /** @type {{ card: number, outcome: keyof VERDICTS } | null} */
  let verdict = null;

  /**
   * @param {UpdateEvent<"taboo">} event
   * @param {boolean} live
   */
  function onEvent(event, live) {
    if (event.type === "clued" || event.type === "guessed") {
      feed = [...feed, { kind: event.type, seat: event.seat, text: event.text }].slice(-MAX_FEED);
    }
    if (event.type === "dealt") feed = [];
    if (event.type === "time_up") played = event.played;
    if (event.type === "settled" && live && event.outcome in VERDICTS) {
      const shown = (verdict = /** @type {typeof verdict} */ (event));
      setTimeout(() => {
        if (verdict === shown) verdict = null;
        redraw();
      }, VERDICT_MS);
    }
  }

  /**
   * @param {Update<"taboo">} update
   * @param {Turn["team"]} name
   */
  function team({ view, table }, name) {
    const { seats, offline, score } = view.teams[name];
    /** @param {number} seat */
    const member = (seat) =>
      h(
        "li",
        { key: seat, class: { offline: offline.includes(seat) } },
        avatar(table.players[seat]),
        h("bdi", table.players[seat].name),
        seat === view.turn?.cluegiver && h("small", "clues"),
        seat === view.turn?.observer && h("small", "buzzer"),
      );
    return h(
      `section.side.side-${name}`,
      { key: name, class: { up: view.turn?.team === name }, "aria-label": `Team ${name}` },
      h("h2", `Team ${name}`),
      h("strong", { key: score }, score),
      h("ul", { class: { crowd: seats.length > 6 } }, seats.map(member)),
    );
  }

  /** @param {Update<"taboo">} update */
  function clock({ view: { turn, options, phase } }) {
    const left = turn.reserve_s + (phase === "clueing" ? secondsLeft() : 0);
    return h(
      ".ring",
      {
        class: { low: phase === "clueing" && left <= LOW_S },
        "--part": Math.min(1, left / options.seconds),
      },
      h("strong", { role: "timer", "aria-label": "Seconds left" }, Math.ceil(left)),
      h("span", `${turn.tally} guessed`),
      verdict &&
        h(`p.verdict.${verdict.outcome}`, { key: verdict.card }, VERDICTS[verdict.outcome]),
    );
  }

  /** @param {Update<"taboo">} update */
  const typed = ({ table }) =>
    h(
      "ol.typed",
      { "aria-label": "Clues and guesses" },
      feed.map(({ kind, seat, text }) =>
        h(`li.${kind}`, avatar(table.players[seat]), h("bdi", text))
      ),
    );

  /** @param {Turn["played"]} cards */
  const cardList = (cards) =>
    h(
      "ul.cards",
      { "aria-label": "The turn’s cards" },
      cards.map(({ word, outcome }) =>
        h(`li.${outcome}`, { guessed: "✓ ", buzzed: "✗ " }[String(outcome)], h("bdi", word))
      ),
    );

  /**
   * @param {Update<"taboo">} update
   * @returns {Child}
   */
  function centre(update) {
    const { view: { phase, turn, options }, table } = update;
    if (table.result || !["clueing", "held", "review", "ready"].includes(phase)) {
      return played.length ? cardList(played) : h("p.versus", "vs");
    }
    if (phase === "clueing" || phase === "held") {
      return [clock(update), options.mode === "typed" && typed(update)];
    }
    if (phase === "review") return [h("h2", "Time’s up!"), cardList(turn.played)];
    const cluegiver = table.players[turn.cluegiver];
    return [
      h(".next", avatar(cluegiver), h("h2", h("bdi", cluegiver.name), " is up")),
      played.length > 0 && cardList(played),
    ];
  }

  return {
    showsPlayers: true,
    hides: () => true, // the layout shows it all
    updated: (update, live) => update.events.forEach((event) => onEvent(event, live)),

    prompt({ view: { phase, turn }, table }) {
      /** @param {number} seat */
      const name = (seat) => table.players[seat].name;
      if (phase === "ready") return `Get ready, team ${turn.team}`;
      if (phase === "clueing") return `${name(turn.cluegiver)} gives the clues`;
      if (phase === "review") return `${name(turn.observer)} checks the count`;
      return phase === "held" ? "The clock is stopped" : "Each team needs someone online";
    },

    draw(update) {
      const { turn, options } = update.view;
      return h(
        `.taboo-tv.side-${turn?.team ?? "A"}`,
        { class: { typing: options.mode === "typed" } },
        team(update, "A"),
        h(
          ".centre",
          turn && h("p.round", `Round ${turn.round} of ${options.rounds}`),
          centre(update),
        ),
        team(update, "B"),
      );
    },
  };
}
