// The rules of tic-tac-toe, for both peers. A cell is 0, or its player's number from 1.
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"].map((line) =>
  [...line].map(Number)
);

exports.isFree = (cells, i) => Number.isInteger(i) && i >= 0 && i < 9 && cells[i] === 0;
exports.hasWon = (cells, mark) => LINES.some((line) => line.every((i) => cells[i] === mark));
