// A chessboard: tap a piece, and then its square.

/** @import { Update, View, ViewTools } from "#types" */
/** @typedef {Update & { view: { fen: string }, moves: { move: string }[] }} Chess */

const [LETTERS, SIGNS] = ["kqrbnp", "♚♛♜♝♞♟"];
const NAMES = ["king", "queen", "rook", "bishop", "knight", "pawn"];

/** @param {ViewTools} tools */
export default function ({ h, act, redraw }) {
  let [from, to] = ["", ""];

  /** @param {Chess} update */
  function draw({ view, moves, seat }) {
    /** @param {string} start */
    const matching = (start) =>
      /** @type {{ move: string }[]} */ (moves).filter(({ move }) => move.startsWith(start));
    const ranks = view.fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(Number(count)));
    const squares = [...ranks.replaceAll("/", "")].map((piece, index) => {
      const name = `${"abcdefgh"[index % 8]}${8 - (index >> 3)}`;
      const kind = LETTERS.indexOf(piece.toLowerCase());
      const side = piece < "a" ? "white" : "black";
      const arrivals = from ? matching(from + name) : [];
      function onclick() {
        if (arrivals.length === 1) act(arrivals[0]);
        if (arrivals.length > 1) to = name; // a promotion
        else [from, to] = [!arrivals.length && matching(name).length ? name : "", ""];
        redraw();
      }
      const look = { dark: (index + (index >> 3)) % 2, open: arrivals.length, held: name === from };
      return h(
        `button.${side}`,
        {
          key: name,
          class: look,
          onclick,
          "aria-label": kind < 0 ? name : `${name}, ${side} ${NAMES[kind]}`,
        },
        kind >= 0 && `${SIGNS[kind]}\ufe0e`,
      );
    });
    const promotions = (to ? matching(from + to) : []).map((move) =>
      h("button", { onclick: () => act(move) }, NAMES[LETTERS.indexOf(move.move[4])])
    );
    return [
      h(".chessboard", { "data-columns": 8 }, seat === 1 ? squares.reverse() : squares),
      h(".actions", promotions),
    ];
  }

  return /** @type {View} */ ({ draw, updated: () => ([from, to] = ["", ""]) });
}
