// Tic-tac-toe's browser view.

/** @import { CreateView, Update } from "#types" */

const MARKS = "XO";

export const controls = "Tap a cell, or press 1 to 9.";

/** @type {CreateView<"tictactoe">} */
export default function ({ h, act }) {
  /**
   * @param {Update<"tictactoe">} update
   * @param {number} cell
   */
  function mark({ moves }, cell) {
    const move = moves.find((offered) => offered.cell === cell);
    if (move) act(move);
    return Boolean(move);
  }

  /**
   * @param {Update<"tictactoe">} update
   * @param {string | null} owner
   * @param {number} cell
   */
  function square(update, owner, cell) {
    const free = update.moves.some((move) => move.cell === cell);
    return h("button.square", {
      class: { x: owner === "X", o: owner === "O", won: update.view.line.includes(cell) },
      "aria-label": `Cell ${cell + 1}, ${owner ?? "empty"}`,
      "aria-disabled": !free,
      onclick: () => mark(update, cell),
    });
  }

  return {
    badge: (_update, seat) => MARKS[seat],
    key: (update, key) => mark(update, Number(key) - 1),
    draw: (update) =>
      h(
        ".tictactoe",
        { role: "group", "aria-label": "Board", "data-columns": 3 },
        update.view.cells.map((owner, cell) => square(update, owner, cell)),
      ),
  };
}
