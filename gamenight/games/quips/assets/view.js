// Quips' browser view. The shared screen draws the same one, as a spectator.

/** @import { Child, ContentView, CreateView, FormEvent, Update } from "#types" */

/** @typedef {Update<"quips">} Quips */
/** @typedef {Quips["view"]["ballot"][number]} Line */

const MAX_ANSWER_CHARS = 80;
const HOW_TO_PLAY = [
  ["✍️", "Everyone answers the same prompt, in secret."],
  ["🗳️", "Vote for your favourite, but not your own."],
  ["🏆", "A vote is worth 100 points, and 200 in the last round."],
];

export const controls = "On a keyboard: 1 to 6 to vote.";
/** @type {ContentView<{ word: string }[]>} */
export const content = {
  mixes: true,
  example: "The real reason our build is red\nA bad name for our next project",
  preview: (cards, h) => h("ul", cards.map(({ word }) => h("li", h("bdi", word)))),
};

/**
 * @param {Quips} update
 * @param {number[]} seats
 */
const namesOf = ({ table }, seats) => seats.map((seat) => table.players[seat].name).join(" & ");
/** @param {Quips} update */
const isHost = ({ seat, table }) => seat !== null && seat === table.host && !table.result;
/** @param {Line["credit"]} credit */
const votesOf = ({ voters }) => voters.length === 1 ? "1 vote" : `${voters.length || "no"} votes`;
/**
 * @param {Quips} update
 * @param {Line} line
 */
const voteFor = ({ moves }, line) =>
  moves.find((move) => move.type === "vote" && move.answer === line?.id);

/** @type {CreateView<"quips">} */
export default function ({ h, act, confirm, secondsLeft }) {
  const howToPlay = () =>
    h(
      "ol.how",
      HOW_TO_PLAY.map(([icon, text]) => h("li", h("span", { "aria-hidden": true }, icon), text)),
    );

  /** @param {Quips} update */
  function card({ view, table }) {
    const isTimed = view.phase === "writing" || view.phase === "voting";
    const left = Math.ceil(secondsLeft());
    return h(
      ".prompt",
      { key: view.prompt },
      h(
        "p",
        h(
          "span",
          `Round ${view.round} of ${view.rounds}`,
          view.heats > 1 && ` · Heat ${view.heat} of ${view.heats}`,
          view.points_per_vote > 100 && " · Double points",
        ),
        isTimed && !table.result &&
          h("strong", { role: "timer", "aria-label": "Seconds left" }, left),
      ),
      h("h2", { dir: "auto" }, view.prompt_text),
    );
  }

  /** @param {Quips} update */
  function progress({ table, waiting_on }) {
    if (table.result) return null; // a game that was stopped waits for nobody
    const present = table.players.filter(({ left }) => !left).length;
    const done = present - waiting_on.length;
    return h(
      "p.progress",
      { "--part": done / present },
      `${done} of ${present} are done`,
    );
  }

  /** @param {Quips} update */
  function writing(update) {
    const { view, moves } = update;
    /** @param {FormEvent} event */
    function onsubmit(event) {
      event.preventDefault();
      return act({ type: "answer", prompt: view.prompt, text: event.target.elements.text.value });
    }
    const field = h("input", {
      name: "text",
      "aria-label": "Your answer",
      placeholder: "Your answer",
      required: true,
      autocomplete: "off",
      enterkeyhint: "send",
      dir: "auto",
      maxlength: MAX_ANSWER_CHARS,
      mounted: (input) => document.activeElement?.matches("input") || input.focus(),
    });
    const pass = h("button", { type: "button", onclick: () => act(moves[0]) }, "Pass");
    return [
      card(update),
      moves.length > 0 &&
      h("form", { key: view.prompt, onsubmit }, field, pass, h("button.primary", "Send it in")),
      view.answer && h("p.answer.own", h("bdi", view.answer)),
      progress(update),
    ];
  }

  /**
   * @param {Quips} update
   * @param {Line["credit"]} credit
   */
  const signature = (update, credit) =>
    h(
      "span.credit",
      h("bdi", namesOf(update, credit.authors)),
      h("span", { title: namesOf(update, credit.voters) }, votesOf(credit)),
      credit.points > 0 && h("strong", `+${credit.points}`),
    );

  /**
   * @param {Quips} update
   * @param {Line} line
   */
  function answer(update, line) {
    const { view } = update;
    const vote = voteFor(update, line);
    async function strike() {
      const question = { title: "Strike out this answer?", action: "Strike it out" };
      const text = [h("bdi", `“${line.text}”`), " leaves every screen, and scores nothing."];
      if (await confirm({ ...question, text })) await act({ type: "strike", answer: line.id });
    }
    const look = {
      own: line.is_own,
      chosen: view.vote === line.id,
      struck: !line.text,
      fresh: view.revealed === line.id,
    };
    return h(
      "li",
      { key: line.id },
      h(
        view.phase === "voting" && update.seat !== null ? "button.answer" : "p.answer",
        { class: look, "aria-disabled": !vote, onclick: vote && (() => act(vote)) },
        h("bdi", line.text || "Struck out"),
        line.credit ? signature(update, line.credit) : line.is_own && h("small", "yours"),
        look.chosen && h("small", "✓ your vote"),
      ),
      isHost(update) &&
        h(
          "button.small.strike",
          { "aria-label": `Strike out: ${line.text}`, disabled: !line.text, onclick: strike },
          "✕",
        ),
    );
  }

  /** @param {Quips} update */
  const ballot = (update) =>
    h("ol.answers", update.view.ballot.map((line) => answer(update, line)));

  /**
   * @param {Quips} update
   * @param {string} label
   */
  const next = (update, label) =>
    isHost(update) &&
    h("button", { onclick: () => act({ type: "next", step: update.view.step }) }, label);

  /** @param {Quips} update */
  function leaders({ view: { scores }, table }) {
    const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 5);
    const best = Math.max(1, ...scores);
    return h(
      "ol.leaders",
      ranked.map((seat) =>
        h(
          "li",
          { key: seat, "--part": scores[seat] / best },
          h("bdi", table.players[seat].name),
          h("strong", scores[seat]),
        )
      ),
    );
  }

  /** @type {Record<string, (update: Quips) => Child>} */
  const PHASES = {
    waiting: howToPlay,
    intro: (update) => [
      howToPlay(),
      update.moves.length > 0
        ? h("button.primary.big", { onclick: () => act(update.moves[0]) }, "I’m ready")
        : [progress(update), next(update, "Start without them")],
    ],
    writing,
    voting: (update) => [card(update), ballot(update), progress(update)],
    reveal: (update) => [card(update), ballot(update), next(update, "Next")],
    scores: (update) => [
      h("h2", `After round ${update.view.round}`),
      leaders(update),
      next(update, "Next round"),
    ],
    over: (update) => [
      update.view.highlights.length > 0 && h("h2", "The best of the game"),
      update.view.highlights.map(({ prompt, text, credit }) =>
        h("p.answer.best", h("small", h("bdi", prompt)), h("bdi", text), signature(update, credit))
      ),
    ],
  };

  return {
    playersBelow: true,
    draw: (update) => h(".quips", PHASES[update.view.phase]?.(update)),
    badge: ({ view }, seat) => view.round > 0 && view.scores[seat],
    hides: (event) => event.type === "revealed",

    detail: ({ view, table, waiting_on }, seat) =>
      !table.result && ["intro", "writing", "voting"].includes(view.phase) &&
      !waiting_on.includes(seat) && "✓ done",

    tell(event, update) {
      if (event.type !== "revealed") return undefined;
      const { credit } = event;
      return `${namesOf(update, credit.authors)}: ${votesOf(credit)}, ${credit.points} points.`;
    },

    key(update, key) {
      const vote = voteFor(update, update.view.ballot[Number(key) - 1]);
      if (vote) act(vote);
      return Boolean(vote);
    },

    prompt({ view, seat, moves }) {
      /** @type {Record<string, string>} */
      const tasks = {
        intro: "How to play",
        writing: "Write your answer",
        voting: "Vote for your favourite",
      };
      if (view.phase in tasks) return moves.length || seat === null ? tasks[view.phase] : "";
      return view.phase === "reveal" ? "Who wrote what?" : "The scores so far";
    },
  };
}
