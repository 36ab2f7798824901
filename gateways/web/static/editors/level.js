// The level editor: a grid to draw on, with the server's verdict on whether it can be solved.

import { app, navigate, redraw, toast, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { freeTitle, itemPath, sendFile } from "../library.js";
import { loadItem, saveItem } from "../storage.js";
import { newNaming, ownerField, titleField } from "../components/owner-fields.js";

/** @import { FieldEvent, FormEvent, Game, Reply } from "#types" */

/** @typedef {{ rows: string[], moves: number | null }} Level */

/** @type {Record<string, { name: string, style: string }>} */
const TILES = {
  "#": { name: "Wall", style: "wall" },
  ".": { name: "Grass", style: "grass" },
  "0": { name: "Egg", style: "laid" },
  O: { name: "Nest", style: "nest" },
  "@": { name: "Full nest", style: "full" },
  P: { name: "Pan", style: "pan" },
  " ": { name: "Hole", style: "hole" },
};
const BRUSHES = [..."#.0OP@ "];
const MAX_SIDE = 40; // a larger grid's cells are too small to draw on
const CHECK_DELAY_MS = 400;

/** @type {Level} */
const BLANK = { rows: ["#######", ...Array(4).fill("#.....#"), "#######"], moves: 10 };

/** @param {Level} level */
const widthOf = ({ rows }) => Math.max(...rows.map((row) => row.length));

/**
 * A level as a file. Its last line has the server work out the par, and store it.
 * @param {Level} level
 */
function fileOf({ rows, moves }) {
  const map = rows.map((row) => row.trimEnd()).join("\n").replace(/^\n+|\n+$/g, "");
  return `${map.split("\n").length}\n${moves ?? "inf"}\n${map}\n\nPar:\n`;
}

/**
 * Gives a list another length. Its last item stays last, since that is often a wall.
 * @template T
 * @param {T[]} items
 * @param {number} length
 * @param {T} filler
 */
function resized(items, length, filler) {
  const fillers = Array(Math.max(0, length - items.length)).fill(filler);
  return [...items.slice(0, Math.min(length, items.length) - 1), ...fillers, items.at(-1)];
}

/**
 * @param {Game} game
 * @param {Reply<"get_content">} [stored]
 */
export function levelEditor(game, stored) {
  const original = /** @type {Level} */ (stored?.value) ?? BLANK;
  if (Math.max(widthOf(original), original.rows.length) > MAX_SIDE) {
    return () =>
      h(
        "p.panel",
        `It is larger than ${MAX_SIDE} × ${MAX_SIDE}. Export it, edit the file, and replace it.`,
      );
  }
  // A drawing outlasts a reload, unless the stored level has been changed meanwhile.
  const draftKey = `level ${stored ? `${app.club?.code} ${stored.item.name}` : "new"}`;
  const draft = loadItem(draftKey, /** @type {{ from: string, level: Level }} */ (null));
  let level = draft?.from === fileOf(original) ? draft.level : original;
  /** @type {Level[]} */
  const earlier = [];
  const naming = newNaming(freeTitle(game));
  let brush = "0";
  /** @type {{ of?: Level, notes?: string[], warnings?: string[] }} */
  let verdict = {};
  let isChecking = false;
  let timer = 0;

  /** @param {string} tile */
  const has = (tile) => level.rows.some((row) => row.includes(tile));

  /** Asks about the newest drawing. Solving takes the server time, so one goes at a time. */
  async function check() {
    if (isChecking || verdict.of === level) return;
    const of = level;
    isChecking = true;
    /** @type {typeof verdict} */
    const { notes = [], warnings } = has("0") && has("O")
      ? await sendFile(game, "check", fileOf(of), {})
        .catch(({ message }) => ({ warnings: [message] }))
      : { notes: ["Draw an egg and a nest."] };
    [verdict, isChecking] = [{ of, notes, warnings }, false];
    redraw();
    checkSoon();
  }

  function checkSoon() {
    clearTimeout(timer);
    timer = setTimeout(check, CHECK_DELAY_MS);
  }

  /** @param {Level} next */
  function show(next) {
    level = next;
    saveItem(draftKey, { from: fileOf(original), level });
    checkSoon();
    redraw();
  }

  /**
   * @param {Partial<Level>} changes
   * @param {boolean} [isNewStep] For Undo.
   */
  function change(changes, isNewStep = true) {
    if (isNewStep) earlier.push(level);
    show({ ...level, ...changes });
  }

  /** @param {string} row */
  const cellsOf = (row) => [...row.padEnd(widthOf(level))];

  /** @type {Level | null} */
  let strokeFrom = null;

  /** @param {unknown} cell */
  function paint(cell) {
    if (!(cell instanceof HTMLElement && cell.dataset.x)) return;
    const [x, y] = [Number(cell.dataset.x), Number(cell.dataset.y)];
    const cells = cellsOf(level.rows[y]);
    if (cells[x] === brush) return;
    change({ rows: level.rows.with(y, cells.with(x, brush).join("")) }, level === strokeFrom);
  }

  /** @param {PointerEvent | MouseEvent} event */
  function onPress(event) {
    if (event.button !== 0) return;
    strokeFrom = level;
    paint(event.target);
  }

  function endStroke() {
    strokeFrom = null;
  }

  /** @param {PointerEvent} event */
  function onpointermove({ buttons, clientX, clientY }) {
    if (buttons === 1 && strokeFrom) paint(document.elementFromPoint(clientX, clientY));
  }

  const grid = () =>
    h(
      ".tray.floor",
      {
        role: "group",
        "aria-label": "The level",
        "data-columns": widthOf(level),
        "data-repeats": true,
        "--cols": widthOf(level),
        "--rows": level.rows.length,
        onpointerdown: onPress,
        onpointermove,
        onclick: (event) => event.detail === 0 && onPress(event), // by a key
      },
      level.rows.map((row, y) =>
        cellsOf(row).map((tile, x) =>
          h(`button.tile.${TILES[tile].style}`, {
            "aria-label": `Row ${y + 1}, column ${x + 1}: ${TILES[tile].name}`,
            "data-x": x,
            "data-y": y,
            tabindex: x || y ? -1 : 0,
          })
        )
      ),
    );

  /** @param {string} tile */
  const brushButton = (tile) =>
    h(
      "button.small",
      { "aria-pressed": tile === brush, onclick: withRedraw(() => (brush = tile)) },
      h(`i.tile.${TILES[tile].style}`),
      TILES[tile].name,
    );

  /**
   * @param {string} label
   * @param {number | null} value
   * @param {Record<string, unknown>} limits
   * @param {(value: number | null) => Partial<Level>} changes
   */
  function numberField(label, value, limits, changes) {
    /** @param {FieldEvent} event */
    const onchange = ({ target }) =>
      target.reportValidity() && change(changes(target.valueAsNumber || null));
    return h(
      "label.field",
      h("span", label),
      h("input", { type: "number", value, onchange, ...limits }),
    );
  }

  function sizes() {
    const side = { min: 1, max: MAX_SIDE, required: true };
    const [top, ...rest] = cellsOf(level.rows.at(-2) ?? level.rows[0]);
    const edge = (/** @type {string} */ tile) => (tile === "#" ? "#" : ".");
    const newRow = [
      edge(top),
      ...rest.map((tile, x) => (x === rest.length - 1 ? edge(tile) : ".")),
    ];
    /** @param {number} width */
    const widened = (width) =>
      level.rows.map((row) => resized(cellsOf(row), width, /^#+$/.test(row) ? "#" : ".").join(""));
    return h(
      ".sizes",
      numberField("Rows", level.rows.length, side, (count) => ({
        rows: resized(level.rows, count, newRow.join("")),
      })),
      numberField("Columns", widthOf(level), side, (width) => ({ rows: widened(width) })),
      numberField(
        "Moves",
        level.moves,
        { min: 1, max: 10000, placeholder: "Any" },
        (moves) => ({ moves }),
      ),
    );
  }

  /** @param {FormEvent} event */
  async function save(event) {
    event.preventDefault();
    const [path, query] = stored
      ? [`${itemPath(stored.item.name)}/replace`, {}]
      : ["catalog", { name: naming.title, owner: naming.owner }];
    try {
      await sendFile(game, path, fileOf(level), query);
    } catch ({ message }) {
      return toast(message);
    }
    saveItem(draftKey, null);
    toast("Saved.");
    navigate(`library/${game.name}`, true);
  }

  check();
  return () => [
    h(
      "section.panel.eggdrop.level-editor",
      { onpointerup: endStroke },
      h(".brushes", { role: "group", "aria-label": "What to draw" }, BRUSHES.map(brushButton)),
      grid(),
      h(
        ".report",
        { role: "status", class: { stale: verdict.of !== level } },
        verdict.notes?.map((text) => h("p", text)) ?? "Solving…",
        verdict.warnings?.map((text) => h("p.error", text)),
      ),
      sizes(),
      h(
        ".actions",
        h("button", {
          "data-repeats": true,
          disabled: !earlier.length,
          onclick: () => show(earlier.pop()),
        }, "Undo"),
        h("button", { onclick: () => change(original) }, "Start again"),
      ),
    ),
    h(
      "form.panel.stack",
      { onsubmit: save },
      !stored && [titleField(naming), ownerField(naming)],
      h("button.primary", { disabled: !has("0") }, "Save the level"),
    ),
  ];
}
