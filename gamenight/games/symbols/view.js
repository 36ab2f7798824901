// Match Symbols' browser view.

/** @import { Action, CreateView, EventOf, Update } from "#types" */

// In the order of PICTURES in text.py, so that a terminal and a browser see the same symbol.
const PICTURES = [..."🍎🐸🚀🌙🎲🔑🐙🌵🎈🍋🐝🎸🍄🐳🔥🎩🍇🦊🌈🔔🍕🐢💎🚲🌻🐧"];
const GLIMPSE_MS = 1200; // a cell stays open this long, however quickly the next one is opened

export const controls = "Tap a cell; or move with the arrow keys, and open one with Enter.";

/** @type {CreateView<"symbols">} */
export default function ({ h, act, redraw }) {
  /** @type {Map<string, EventOf<"symbols", "opened">>} */
  const glimpses = new Map();
  /** @type {Action<"symbols"> | null} */
  let opening = null; // the turn's first cell, until the server has answered
  let isTooWide = false;

  /** @param {HTMLElement} grid */
  const watchWidth = (grid) =>
    new ResizeObserver(() => {
      isTooWide = grid.scrollWidth > grid.clientWidth;
      requestAnimationFrame(redraw); // an observer must not change the layout itself
    }).observe(grid);

  /**
   * @param {Action<"symbols">} move
   * @param {boolean} isFirst
   */
  async function open(move, isFirst) {
    if (opening === null) {
      if (isFirst) opening = move;
      await act(move);
      if (opening === move) opening = null;
    } else if (opening !== move) {
      opening = null;
      await act(move, { ahead: true });
    }
  }

  /** @param {EventOf<"symbols", "opened">} event */
  function glimpse(event) {
    glimpses.set(event.cell, event);
    setTimeout(() => {
      if (glimpses.get(event.cell) === event) glimpses.delete(event.cell);
      redraw();
    }, GLIMPSE_MS);
  }

  /**
   * @param {Update<"symbols">} update
   * @param {string} cell
   */
  function tile({ view, moves, table }, cell) {
    const picture = PICTURES[view.symbols[cell] ?? glimpses.get(cell)?.symbol];
    const owner = view.owners[cell];
    const move = moves.find((offered) => offered.cells[0] === cell);
    const matched = owner === undefined ? "" : `, matched by ${table.players[owner].name}`;
    return h(
      "button.tile",
      {
        class: {
          open: picture,
          matched,
          missed: view.showing.length === 2 && view.showing.includes(cell),
        },
        "--owner": matched ? `var(--seat-${owner})` : null,
        "aria-label": `${cell}, ${picture ?? "closed"}${matched}`,
        "aria-disabled": !move,
        onclick: () => move && open(move, view.showing.length !== 1),
      },
      h("span.back", cell),
      h("span.face", picture),
    );
  }

  return {
    badge: ({ view }, seat) => view.scores[seat],
    hides: (event) => event.type === "opened", // else the log would give the symbols away

    updated(update, live) {
      if (live) update.events.filter((event) => event.type === "opened").forEach(glimpse);
    },

    prompt({ view, moves }) {
      if (moves.length) return view.showing.length === 1 ? "Find its twin" : "Open a cell";
    },

    draw(update) {
      const { rows, cols } = update.view;
      const cells = Array.from(
        { length: rows * cols },
        (_, index) => `${Math.floor(index / cols) + 1}${String.fromCharCode(65 + (index % cols))}`,
      );
      return h(
        ".symbols",
        isTooWide && h("p.note.wide", `← ${cols} columns: scroll sideways for the rest →`),
        h(
          ".grid",
          {
            role: "group",
            "aria-label": "Grid",
            "data-columns": cols,
            "--cols": cols,
            "--rows": rows,
            mounted: watchWidth,
          },
          cells.map((cell) => tile(update, cell)),
        ),
        h("p.note", `First to ${Math.floor(cells.length / 4) + 1} pairs wins.`),
      );
    },
  };
}
