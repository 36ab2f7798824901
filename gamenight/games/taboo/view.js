// Taboo's browser view.

/** @import { Action, ActionOf, Child, ContentView, CreateView, Cue, FormEvent, Update, UpdateEvent, View } from "#types" */

/** @typedef {Update<"taboo">["view"]["turn"]} Turn */

const OUTCOMES = { guessed: "✓", buzzed: "✗", skipped: "→", withdrawn: "–", unfinished: "…" };
/** @type {Record<string, Action<"taboo">["type"]>} */
const KEYS = { Enter: "got", s: "skip", b: "buzz" };
/** @type {Record<string, Cue>} */
const CUES = { guessed: "score", buzzed: "miss", warned: "alert", time_up: "alert" };
const MAX_FEED = 30;

/**
 * The move of one type that the player is offered.
 * @template {Action<"taboo">["type"]} T
 * @param {Update<"taboo">} update
 * @param {T} type
 */
const offered = (
  { moves },
  type,
) => /** @type {ActionOf<"taboo", T>} */ (moves.find((move) => move.type === type));
/**
 * @param {Update<"taboo">} update
 * @param {number} seat
 */
const nameOf = ({ table }, seat) => table.players[seat]?.name ?? "somebody";
/** @param {HTMLElement} element */
const focus = (element) => {
  if (!document.activeElement?.matches("input")) element.focus({ preventScroll: true });
};

/**
 * A deck's name as it is shown: `my:office-party` is "Office party".
 * @param {string} name
 */
const titleOf = (name) =>
  name.replace(/^my:|-[0-9a-f]{16}$/g, "").replaceAll("-", " ").replace(
    /^./,
    (c) => c.toUpperCase(),
  );

export const controls = "On a keyboard: Enter for a guessed card, S to skip, B to buzz, U to undo.";
/** @type {ContentView<Turn["card"][]>} */
export const content = {
  mixes: true,
  example: "Eiffel Tower,Paris,France,landmark,iron",
  preview: (cards, h) =>
    h(
      "ul",
      cards.map(({ word, forbidden }) => h("li", h("strong", word), " ", forbidden.join(", "))),
    ),
};

/** @type {CreateView<"taboo">} */
export default function ({ h, act, confirm, cue, redraw, secondsLeft }) {
  /** @type {Child[]} */
  let feed = []; // this turn's typed clues, guesses and outcomes
  /** @type {HTMLInputElement | null} */
  let entry = null; // the field for a clue or a guess
  /** @type {number | null} */
  let points = null; // the observer's count, where it differs from the tally
  /** @type {Update<"taboo">["view"]["phase"]} */
  let phase = "waiting"; // as of the latest update

  /**
   * @param {Update<"taboo">} update
   * @param {Turn["team"]} name
   */
  function team(update, name) {
    const { view, table, seat: me } = update;
    const { seats, offline, score } = view.teams[name];
    const other = name === "A" ? "B" : "A";
    const hosting = me !== null && me === table.host && table.status !== "over";
    /**
     * @param {string} label
     * @param {string} sign
     * @param {Action<"taboo">} action
     */
    const small = (label, sign, action) =>
      h("button.small", { "aria-label": label, title: label, onclick: () => act(action) }, sign);
    /**
     * @param {number} to
     * @returns {Action<"taboo">}
     */
    const correct = (to) => ({ type: "correct", team: name, score: to });
    /** @param {number} seat */
    const member = (seat) =>
      h(
        "li",
        { key: seat, class: { offline: offline.includes(seat) } },
        h(
          "span",
          h("bdi", nameOf(update, seat)),
          seat === me && " (you)",
          offline.includes(seat) && " (offline)",
        ),
        seat === view.turn?.cluegiver && h("small.role", "clues"),
        seat === view.turn?.observer && h("small.role", "observes"),
        hosting &&
          small(`Move ${nameOf(update, seat)} to team ${other}`, "⇄", {
            type: "move",
            seat,
            team: other,
          }),
      );
    return h(
      `section.team.team-${name}`,
      { key: name, class: { up: view.turn?.team === name }, "aria-label": `Team ${name}` },
      h(
        "header",
        h("h3", `Team ${name}`),
        view.phase !== "waiting" &&
          h(
            ".score",
            hosting && small(`Take a point from team ${name}`, "−", correct(score - 1)),
            h("strong", score),
            hosting && small(`Give team ${name} a point`, "+", correct(score + 1)),
          ),
      ),
      h("ul", seats.map(member)),
    );
  }

  /** @param {Update<"taboo">} update */
  function clock({ view }) {
    const { turn, options } = view;
    const left = phase === "review"
      ? 0
      : turn.reserve_s + (phase === "clueing" ? secondsLeft() : 0);
    return h(
      ".clock",
      { class: { low: phase === "clueing" && left <= 10 } },
      h("span", `Round ${turn.round} of ${options.rounds}`),
      h("strong", { role: "timer", "aria-label": "Seconds left" }, Math.ceil(left)),
      h("span", `${turn.tally} this turn`),
      h(".bar", { "--part": Math.min(1, left / options.seconds) }),
    );
  }

  /**
   * @param {string} title
   * @param {...Child} more
   */
  const notice = (title, ...more) => h(".notice", h("h2", title), more);
  /** @param {Turn["played"]} cards */
  const cardList = (cards) =>
    h(
      "ul.played",
      cards.map(({ word, outcome }) =>
        h(`li.${outcome}`, h("bdi", word), h("small", `${OUTCOMES[outcome]} ${outcome}`))
      ),
    );

  /** @param {Update<"taboo">} update */
  function ready(update) {
    const { turn } = update.view;
    const begin = offered(update, "begin");
    return notice(
      begin ? "You give the clues" : `${nameOf(update, turn.cluegiver)} gives the clues`,
      h("p", `For team ${turn.team}. ${nameOf(update, turn.observer)} observes.`),
      begin &&
        h("button.primary.big", { onclick: () => act(begin), mounted: focus }, "Start the clock"),
      lastTurn(update),
    );
  }

  /** @param {Update<"taboo">} update */
  const lastTurn = ({ view: { last } }) =>
    last?.played.length > 0 && [
      h("p.note", `Last turn: team ${last.team} scored ${last.points}`),
      cardList(last.played),
    ];

  /** @param {Update<"taboo">} update */
  function stalled(update) {
    const { view: { stall, turn, teams, options }, table, seat } = update;
    const { seats, offline } = teams[turn.team];
    const mayBeHeard = stall !== "absent" && options.mode === "voice" && offline.length > 0 &&
      seats.includes(seat);
    const startAnyway = () => act({ type: "begin", turn: turn.number, anyway: true });
    async function stop() {
      const isAgreed = await confirm({
        title: "End the game?",
        text: "Nobody wins, unless a whole team has left.",
        action: "End it",
        isWanted: () => phase === "stalled",
      });
      if (isAgreed) act({ type: "stop" });
    }
    const why = {
      absent: "Each team needs someone online.",
      short: `Team ${turn.team} has nobody to guess. The game goes on when someone comes.`,
      rebalancing: `Team ${turn.team} has nobody to guess. A player is about to change teams.`,
    };
    return notice(
      "Paused",
      h("p", why[stall ?? "absent"]),
      mayBeHeard && h("p.note", "If your team can hear you, you need not wait for their phones."),
      h(
        ".actions",
        mayBeHeard && h("button.primary", { onclick: startAnyway }, "Start anyway"),
        seat !== null && seat === table.host && h("button", { onclick: stop }, "End the game"),
      ),
    );
  }

  /** @param {Update<"taboo">} update */
  function review(update) {
    const { turn } = update.view;
    const confirmation = offered(update, "confirm");
    const count = points ?? turn.tally;
    /**
     * @param {string} label
     * @param {string} sign
     * @param {number} to
     */
    const step = (label, sign, to) => {
      const onclick = () => {
        points = to;
        redraw();
      };
      return h(
        "button",
        { "aria-label": label, disabled: to < 0 || to > turn.played.length, onclick },
        sign,
      );
    };
    return notice(
      "Time is up",
      confirmation
        ? h(
          ".actions",
          step("One point fewer", "−", count - 1),
          h(
            "button.primary",
            { onclick: () => act({ ...confirmation, points }) },
            `Score ${count}`,
          ),
          step("One point more", "+", count + 1),
        )
        : h("p", `${nameOf(update, turn.observer)} confirms the count.`),
      cardList(turn.played),
    );
  }

  /**
   * @param {Update<"taboo">} update
   * @param {"clue" | "guess"} type
   */
  function entryForm(update, type) {
    /** @param {FormEvent} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      const input = event.target.elements.text;
      const text = input.value.trim();
      input.value = "";
      if (text) await act({ type, card: update.view.turn.card_number, text }, { ahead: true });
    };
    const label = `Your ${type}`;
    return h(
      "form.inline",
      { key: type, onsubmit },
      h("input", {
        name: "text",
        "aria-label": label,
        placeholder: label,
        autocomplete: "off",
        dir: "auto",
        maxlength: 200,
        mounted: (/** @type {HTMLInputElement} */ input) => focus(entry = input),
      }),
      h("button.primary", type === "clue" ? "Give clue" : "Guess"),
    );
  }

  /**
   * Makes a move on the card, and leaves the keyboard ready for the next clue.
   * @param {Action<"taboo">} move
   */
  function settle(move) {
    if (entry?.isConnected) focus(entry);
    return act(move);
  }

  /** @param {Update<"taboo">} update */
  const undoMove = ({ view: { turn } }) =>
    turn?.undo && /** @type {Action<"taboo">} */ ({ type: "undo", card: turn.undo.card });

  /** @param {Update<"taboo">} update */
  function undoButton(update) {
    const { undo } = update.view.turn;
    return h(
      "button.undo",
      { disabled: !undo, onclick: () => settle(undoMove(update)) },
      "Undo",
      undo && h("small", OUTCOMES[undo.outcome], " ", h("bdi", undo.word)),
    );
  }

  /** @param {Update<"taboo">} update */
  function clueing(update) {
    const { view, seat } = update;
    const { turn } = view;
    const typed = view.options.mode === "typed";
    const ours = view.teams[turn.team].seats.includes(seat);
    /**
     * @param {"skip" | "got" | "buzz"} type
     * @param {string} label
     */
    const button = (type, label) => {
      const move = offered(update, type);
      return move && h(`button.${type}.big`, { onclick: () => settle(move) }, label);
    };
    return [
      turn.card
        ? h(
          ".word-card",
          { key: turn.card_number },
          h("h2", { dir: "auto" }, turn.card.word),
          h(
            "ul",
            { "aria-label": "Forbidden words" },
            turn.card.forbidden.map((word) => h("li", { dir: "auto" }, word)),
          ),
        )
        : notice(
          ours ? "Guess the word!" : `Team ${turn.team} is guessing`,
          h("p", `${nameOf(update, turn.cluegiver)} is giving clues.`),
        ),
      typed && h("ol.feed", { "aria-label": "Clues and guesses", tabindex: 0 }, feed.toReversed()),
      typed && ours && entryForm(update, seat === turn.cluegiver ? "clue" : "guess"),
      update.moves.length > 0 &&
      h(
        ".actions.card-buttons",
        button("skip", "Skip"),
        button("got", "Got it"),
        button("buzz", "Buzz"),
        undoButton(update),
      ),
    ];
  }

  /** @type {Record<Update<"taboo">["view"]["phase"], View<"taboo">["draw"]>} */
  const PHASES = {
    ready,
    review,
    clueing,
    held: () => notice("The clock is stopped", h("p", "Waiting for a player to come back.")),
    stalled,
    over: lastTurn,
    waiting: ({ view }) =>
      view.cards > 0 &&
      h(
        "p.note",
        `${view.unseen.toLocaleString()} of ${view.cards.toLocaleString()} cards unseen, from `,
        view.decks.length > 4
          ? `${view.decks.length} decks.`
          : `${view.decks.map(titleOf).join(", ")}.`,
      ),
  };

  /**
   * @param {UpdateEvent<"taboo">} event
   * @param {Update<"taboo">} update
   */
  function onEvent(event, update) {
    /**
     * @param {string} kind
     * @param {...Child} text
     */
    const add = (kind, ...text) => (feed = [...feed, h(`li.${kind}`, text)].slice(-MAX_FEED));
    /** @param {number} seat */
    const who = (seat) => h("small", nameOf(update, seat));
    if (event.type === "clued") add("clue", who(event.seat), h("bdi", event.text));
    if (event.type === "guessed") add("guess", who(event.seat), h("bdi", event.text));
    if (event.type === "slipped") add("buzzed", `The clue had “${event.word}” in it`);
    if (event.type === "settled") {
      const text = `${OUTCOMES[event.outcome]} ${event.outcome}: next card`;
      add(event.outcome, event.outcome === "withdrawn" ? "Undone: the last card again" : text);
    }
    if (event.type === "dealt" && entry) entry.value = ""; // it was meant for the last card
    if (event.type === "time_up") [feed, points] = [[], null];
  }

  return {
    showsPlayers: true,

    updated(update, live) {
      phase = update.table.result ? "over" : update.view.phase; // a game can be stopped in any phase
      for (const event of update.events) {
        onEvent(event, update);
        const name = CUES[event.type === "settled" ? event.outcome : event.type];
        if (live && name) cue(name);
      }
    },

    key(update, key) {
      const move = key === "u" ? undoMove(update) : offered(update, KEYS[key]);
      if (move) act(move);
      return Boolean(move);
    },

    prompt(update) {
      if (offered(update, "buzz")) return "Buzz if you catch a forbidden word";
      if (offered(update, "skip")) return "Get your team to say the word";
      if (offered(update, "begin")) return "Start when your team is ready";
      if (offered(update, "confirm")) return "Confirm the count";
      if (phase === "stalled") return "The game is paused";
      if (phase !== "clueing") return "";
      const { team } = update.view.turn;
      return update.view.teams[team].seats.includes(update.seat)
        ? "Guess!"
        : `Team ${team} is playing`;
    },

    draw: (update) =>
      h(
        ".taboo",
        { class: { typed: update.view.options.mode === "typed" } },
        phase !== "over" && update.view.turn && clock(update),
        PHASES[phase](update),
        h(".teams", team(update, "A"), team(update, "B")),
      ),
  };
}
