// Turns strokes into lines, for an SVG on the screen or a PNG to keep.

/** @import { H, Update } from "#types" */

/** @typedef {Update<"sketch">["stream"][number]} Stroke */

export const [WIDTH, HEIGHT] = [800, 600];
export const PEN_WIDTHS = [6, 16, 44];
export const COLOURS = {
  Black: "#221f2e",
  Red: "#e5383b",
  Yellow: "#ffc21a",
  Green: "#2aa75a",
  Blue: "#2b7de9",
  Purple: "#9b4fd6",
  Brown: "#8d5a2b",
  Eraser: "#fff",
};
const INKS = Object.values(COLOURS);
const CAPTION_HEIGHT = 90;
const MARGIN = 30;

/** @param {Stroke[]} strokes */
function linesOf(strokes) {
  /** @type {{ d: string, stroke: string, "stroke-width": number }[]} */
  const lines = [];
  for (const [colour, width, goesOn, path] of strokes) {
    if (!goesOn || !lines.length) {
      const d = `M${path[0]} ${path[1]}L`;
      lines.push({ d, stroke: INKS[colour], "stroke-width": PEN_WIDTHS[width] });
    }
    lines.at(-1).d += `${path.join(" ")} `;
  }
  return lines;
}

/**
 * @param {H} h
 * @param {Stroke[]} strokes
 * @param {string} label
 */
export const picture = (h, strokes, label) =>
  h(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    linesOf(strokes).map((line) => h("path", line)),
  );

/**
 * Has the browser save pictures as one PNG.
 * @param {{ caption: string, strokes: Stroke[] }[]} pictures
 */
export function saveGallery(pictures) {
  const columns = Math.ceil(Math.sqrt(pictures.length));
  const [across, down] = [WIDTH + MARGIN, HEIGHT + CAPTION_HEIGHT];
  const canvas = document.createElement("canvas");
  canvas.width = columns * across + MARGIN;
  canvas.height = Math.ceil(pictures.length / columns) * down + MARGIN;
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#f1ede6";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pictures.forEach(({ caption, strokes }, index) => {
    pen.save();
    pen.translate(MARGIN + (index % columns) * across, MARGIN + Math.floor(index / columns) * down);
    Object.assign(pen, { font: "600 38px system-ui", textAlign: "center", fillStyle: INKS[0] });
    pen.fillText(caption, WIDTH / 2, HEIGHT + 52, WIDTH);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", fillStyle: COLOURS.Eraser });
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    pen.clip(new Path2D(`M0 0H${WIDTH}V${HEIGHT}H0Z`));
    for (const line of linesOf(strokes)) {
      Object.assign(pen, { strokeStyle: line.stroke, lineWidth: line["stroke-width"] });
      pen.stroke(new Path2D(line.d));
    }
    pen.restore();
  });
  const href = canvas.toDataURL();
  Object.assign(document.createElement("a"), { href, download: "sketch-gallery.png" }).click();
}
