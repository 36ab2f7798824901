// Sketch's browser view. The shared screen draws the same one, as a spectator.

import { Pen } from "./pen.js";
import { COLOURS, PEN_WIDTHS, picture, saveGallery } from "./picture.js";

/** @import { Child, ContentView, CreateView, FormEvent, Update, UpdateEvent } from "#types" */

/** @typedef {Update<"sketch">} Sketch */

const MAX_GUESS_CHARS = 40;
const MAX_FEED = 6;
const PENS = ["Thin", "Medium", "Thick"];
const HOW_TO_PLAY = [
  ["🖍️", "One player picks a word, and draws it. No letters!"],
  ["💡", "The others type guesses, as many as they like."],
  ["⏱️", "A quick guess scores more. The drawer scores for each."],
];

/** @type {ContentView<{ word: string }[]>} */
export const content = {
  mixes: true,
  example: "coffee machine\nour office dog",
  preview: (cards, h) => h("ul", cards.map(({ word }) => h("li", h("bdi", word)))),
};

/**
 * @param {Sketch} update
 * @param {number} seat
 */
const nameOf = ({ table }, seat) => table.players[seat].name;
/** @param {Sketch} update */
const isHost = ({ seat, table }) => seat !== null && seat === table.host && !table.result;
/** @param {Sketch} update */
const isDrawing = ({ view, seat, table }) =>
  view.phase === "drawing" && view.drawer === seat && !table.paused && !table.result;
/** @param {Sketch} update */
const exhibits = (update) =>
  update.view.gallery.map(({ word, drawer, start, end }) => ({
    caption: `${word}, by ${nameOf(update, drawer)}`,
    strokes: update.stream.slice(start, end),
  }));

/** @type {CreateView<"sketch">} */
export default function ({ h, act, confirm, cue, redraw, secondsLeft }) {
  /** @type {{ id: number, kind: string, seat: number, text: string }[]} */
  let feed = [];
  let lines = 0;
  let number = 0; // of the picture
  let hasVolunteered = false;
  const ahead = { ahead: true };
  const pen = new Pen((stroke) => act({ type: "draw", picture: number, stroke }, ahead), redraw);

  const howToPlay = () =>
    h(
      "ol.how",
      HOW_TO_PLAY.map(([icon, text]) => h("li", h("span", { "aria-hidden": true }, icon), text)),
    );

  /**
   * @param {Sketch} update
   * @param {string} label
   */
  const next = (update, label) =>
    isHost(update) &&
    h("button", { onclick: () => act({ type: "next", picture: number }) }, label);

  /**
   * @param {number} seat
   * @param {string} title
   * @param {string} text
   */
  async function strike(seat, title, text) {
    const picture = number;
    const question = { title, text, action: "Strike it out", isWanted: () => number === picture };
    if (await confirm(question)) await act({ type: "strike", picture, seat }, ahead);
  }

  /** @param {Sketch} update */
  function heading({ view, table }) {
    const left = Math.ceil(secondsLeft() + view.reserve_s);
    const isHidden = view.word.includes("_");
    const label = isHidden ? `${view.word.length} characters: ${[...view.word].join(" ")}` : null;
    return h(
      "header",
      h("small", `${view.picture} of ${view.pictures}`),
      h("h2.word", { dir: "auto", class: { hidden: isHidden }, "aria-label": label }, view.word),
      h(
        "strong",
        { role: "timer", "aria-label": "Seconds left", class: { low: left <= 10 } },
        view.phase === "drawing" && !table.result && left,
      ),
    );
  }

  /** @param {Sketch} update */
  function canvas(update) {
    const strokes = [...(update.stream ?? []), ...pen.unconfirmed];
    return h(
      ".canvas",
      isDrawing(update) ? { ...pen.handlers, class: { live: true } } : {},
      picture(h, strokes, `${nameOf(update, update.view.drawer)}’s picture`),
    );
  }

  function tools() {
    /**
     * @param {string} label
     * @param {"colour" | "width"} setting
     * @param {number} value
     * @param {Child} face
     */
    const choice = (label, setting, value, face) =>
      h("button", {
        "aria-label": label,
        title: label,
        "aria-pressed": pen[setting] === value,
        onclick() {
          pen[setting] = value;
          redraw();
        },
      }, face);
    const colours = Object.entries(COLOURS).map(([name, ink], index) =>
      choice(name, "colour", index, name === "Eraser" ? "🧽" : h("i", { "--ink-colour": ink }))
    );
    /** @param {boolean} everything */
    const undo = (everything) => act({ type: "undo", picture: number, everything }, ahead);
    const question = { title: "Start the picture again?", action: "Clear it" };
    return h(
      ".tools",
      { "data-repeats": true, role: "group", "aria-label": "Drawing tools" },
      colours,
      PENS.map((name, index) =>
        choice(name, "width", index, h("i", { "--size": `${3 + PEN_WIDTHS[index] / 2}px` }))
      ),
      h("button.undo", { onclick: () => undo(false) }, "Undo"),
      h("button", {
        "aria-label": "Clear",
        title: "Clear",
        onclick: async () => (await confirm(question)) && undo(true),
      }, "🗑️"),
    );
  }

  function guessForm() {
    /** @param {FormEvent} event */
    async function onsubmit(event) {
      event.preventDefault();
      const input = event.target.elements.text;
      const text = input.value.trim();
      input.value = "";
      if (text) await act({ type: "guess", picture: number, text }, ahead);
    }
    return h(
      "form.inline",
      { key: number, onsubmit, "data-repeats": true },
      h("input", {
        name: "text",
        "aria-label": "Your guess",
        placeholder: "Your guess",
        autocomplete: "off",
        autocapitalize: "off",
        enterkeyhint: "send",
        dir: "auto",
        maxlength: MAX_GUESS_CHARS,
        // A phone's keyboard would cover the picture.
        mounted: (input) => matchMedia("(pointer: fine)").matches && input.focus(),
      }),
      h("button.primary", "Guess"),
    );
  }

  /** @param {Sketch} update */
  const guesses = (update) =>
    h(
      "ol.guesses",
      { "aria-label": "Guesses" },
      feed.toReversed().map(({ id, kind, seat, text }) => {
        const name = nameOf(update, seat);
        const why = "Nobody else sees their wrong guesses at this picture.";
        const onclick = () => strike(seat, `Strike out ${name}’s guesses?`, why);
        const canStrike = kind === "missed" && isHost(update) && seat !== update.seat;
        return h(
          `li.${kind}`,
          { key: id },
          h(canStrike ? "button" : "p", canStrike ? { onclick, title: "Strike out" } : {}, [
            h("small", h("bdi", name)),
            h("bdi", text),
          ]),
        );
      }),
    );

  /** @param {Sketch} update */
  function easel(update) {
    const { view, seat, waiting_on } = update;
    const why = "It leaves every screen and the gallery, and its drawer scores nothing.";
    const onclick = () => strike(view.drawer, "Strike out this picture?", why);
    return [
      heading(update),
      canvas(update),
      isDrawing(update) && tools(),
      waiting_on.includes(seat) && guessForm(),
      view.phase === "reveal" && next(update, "Next"),
      guesses(update),
      isHost(update) && seat !== view.drawer &&
      h("button.small.strike", { onclick }, "Strike out the picture"),
    ];
  }

  /** @param {Sketch} update */
  function choosing(update) {
    const { view, moves, seat } = update;
    if (moves.length) {
      const button = (/** @type {Sketch["moves"][number]} */ move) =>
        move.type === "choose"
          ? h("button.primary.big", { onclick: () => act(move) }, h("bdi", move.word))
          : h("button", { onclick: () => act(move) }, "I’d rather not draw");
      return h(".offer", moves.map(button));
    }
    return [
      h(
        ".interlude",
        h("span", { "aria-hidden": true }, "🤔"),
        h("h2", h("bdi", nameOf(update, view.drawer)), " is picking a word"),
        h("p", `Picture ${view.picture} of ${view.pictures}`),
      ),
      seat !== null && !view.can_draw &&
      h("button", { onclick: () => act({ type: "volunteer" }) }, "I’d like to draw again"),
    ];
  }

  /** @type {Record<string, (update: Sketch) => Child>} */
  const PHASES = {
    waiting: howToPlay,
    intro: (update) => [
      howToPlay(),
      update.moves.length > 0
        ? h("button.primary.big", { onclick: () => act({ type: "ready" }, ahead) }, "I’m ready")
        : next(update, "Start without them"),
    ],
    choosing,
    drawing: easel,
    reveal: easel,
    over(update) {
      const pictures = exhibits(update);
      return pictures.length > 0 && [
        h(
          "ul.gallery",
          { "aria-label": "Gallery", "--columns": Math.ceil(Math.sqrt(pictures.length)) },
          pictures.map(({ caption, strokes }) =>
            h("li", picture(h, strokes, caption), h("bdi", { "aria-hidden": true }, caption))
          ),
        ),
        h("button.save", { onclick: () => saveGallery(pictures) }, "Save the gallery"),
      ];
    },
  };

  /**
   * @param {UpdateEvent<"sketch">} event
   * @param {Sketch} update
   */
  function onEvent(event, update) {
    /** @type {(kind: string, seat: number, text: string) => unknown} */
    const add = (kind, seat, text) =>
      feed = [...feed, { id: lines++, kind, seat, text }].slice(-MAX_FEED);
    if (event.type === "began") feed = [];
    if (event.type === "missed") add("missed", event.seat, event.text);
    if (event.type === "nearly_guessed") add("near", update.seat, `“${event.text}” is close!`);
    if (event.type === "guessed") add("right", event.seat, `got it! +${event.points}`);
    if (event.type === "struck") {
      feed = feed.filter(({ kind, seat }) => kind !== "missed" || seat !== event.seat);
    }
  }

  return {
    playersBelow: true,
    draw: (update) => h(`.sketch.at-${update.view.phase}`, PHASES[update.view.phase]?.(update)),
    badge: ({ view }, seat) => view.pictures > 0 && view.scores[seat],
    hides: (event) => event.type === "missed" || event.type === "nearly_guessed",

    detail({ view }, seat) {
      if (view.gains[seat]) return `${seat === view.drawer ? "🖍️" : "✓"} +${view.gains[seat]}`;
      return seat === view.drawer && "🖍️ drawing";
    },

    updated(update, live) {
      const { view, table, seat, events } = update;
      number = view.picture;
      events.forEach((event) => onEvent(event, update));
      if (!isDrawing(update)) pen.lift();
      if (live && events.some(({ type }) => type === "nearly_guessed")) cue("alert");
      if (seat !== null && !hasVolunteered && !table.paused && !table.result) {
        hasVolunteered = true;
        if (!view.can_draw && !table.players[seat].left) act({ type: "volunteer" }, ahead);
      }
    },

    prompt(update) {
      const { view: { phase, drawer }, moves, seat, waiting_on } = update;
      if (phase === "intro") return moves.length || seat === null ? "How to play" : "";
      if (phase === "choosing") return moves.length ? "Pick a word to draw" : "Get ready to guess";
      if (phase === "reveal") return `The word was “${update.view.word}”`;
      if (phase !== "drawing") return "";
      if (seat === drawer) return "Draw it, with no letters!";
      if (seat !== null && !waiting_on.includes(seat)) return "You got it!";
      return `What is ${nameOf(update, drawer)} drawing?`;
    },
  };
}
