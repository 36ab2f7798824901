// Shows how a file was read, and lets the user choose its sheet, columns and encoding.

import { h } from "../dom.js";

/** @import { FieldEvent, Layout } from "#types" */

/** @typedef {Record<string, string>} Choices The server's `ReadOptions`, as in a query. */

const ROLES = { word: "The word", forbidden: "Forbidden words", "": "Left out" };
const SEPARATORS = {
  ",": "Comma",
  ";": "Semicolon",
  tab: "Tab",
  "|": "Bar",
  ":": "Colon",
  "=": "Equals sign",
  "-": "Dash",
};
const ENCODINGS = {
  "utf-8": "Unicode",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1257": "Baltic",
  "windows-1254": "Turkish",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  cp874: "Thai",
  cp932: "Japanese",
  gb18030: "Simplified Chinese",
  cp950: "Traditional Chinese",
  cp949: "Korean",
  macroman: "Old Mac",
};

/**
 * @param {string} label
 * @param {string} value
 * @param {Record<string, string>} options
 * @param {(value: string) => unknown} choose
 */
const select = (label, value, options, choose) =>
  h(
    "select",
    { "aria-label": label, value, onchange: ({ target }) => choose(target.value) },
    Object.entries({ [value]: value || "Not found", ...options })
      .sort(([a], [b]) => Object.keys(options).indexOf(a) - Object.keys(options).indexOf(b))
      .map(([each, text]) => h("option", { key: each, value: each }, text)),
  );

/** @type {typeof select} */
const field = (label, ...rest) =>
  h("label.field", { key: label }, h("span", label), select(label, ...rest));

/**
 * What the user must still choose before the file can be read again, if anything.
 * @param {Layout} layout
 */
export function missingRole({ columns }) {
  const role = ["word", "forbidden"].find((each) => !columns.some(({ role }) => role === each));
  return role && `Choose a column for the ${role === "word" ? "word" : "forbidden words"}.`;
}

/**
 * @param {Layout} layout
 * @param {Choices} choices
 * @param {(choices: Choices, isComplete?: boolean) => unknown} choose
 */
function columnList(layout, choices, choose) {
  const { columns } = layout;
  /**
   * @param {number} index
   * @param {string} role
   */
  function setRole(index, role) {
    const rival = role === "word" && columns.find((column) => column.role === "word");
    if (rival) rival.role = columns[index].role;
    columns[index].role = role;
    /** @param {string} wanted */
    const numbers = (wanted) =>
      columns.flatMap(({ role }, at) => (role === wanted ? [at + 1] : []));
    // Rows below those that were sampled may be longer.
    const forbidden = numbers("forbidden").join() +
      (columns.at(-1).role === "forbidden" ? "-" : "");
    choose({ ...choices, word: numbers("word").join(), forbidden }, !missingRole(layout));
  }
  return h(
    "ul.rows.file-columns",
    { "aria-label": "Columns" },
    columns.map(({ name, samples, role }, index) =>
      h(
        "li",
        h(
          ".what",
          h("strong", h("bdi", name || `Column ${index + 1}`)),
          h("p.note", { dir: "auto" }, samples.join(" · ")),
        ),
        select(`Column ${index + 1}`, role, ROLES, (value) => setRole(index, value)),
      )
    ),
  );
}

/**
 * @param {Layout} layout
 * @param {Choices} choices
 * @param {(choices: Choices, isComplete?: boolean) => unknown} choose
 * @param {{ isPasted: boolean, hasColumns: boolean }} file
 */
export function readChoices(layout, choices, choose, { isPasted, hasColumns }) {
  const { encoding = "", sheet = "" } = choices;
  const isText = layout.sheets.length === 0;
  const sheets = Object.fromEntries(layout.sheets.map((name) => [name, name]));
  const encodings = Object.fromEntries(
    Object.entries(ENCODINGS).map(([name, script]) => [name, `${script} (${name})`]),
  );
  /** @param {FieldEvent} event */
  const onHeader = ({ target }) => choose({ ...choices, header: String(target.checked) });
  return [
    layout.columns.length > 0 && columnList(layout, choices, choose),
    layout.columns.length > 0 && (layout.separator || layout.sheet) && h(
      "label.tick",
      h("input", { type: "checkbox", checked: layout.header, onchange: onHeader }),
      "The first row names the columns",
    ),
    h(
      ".fields",
      layout.sheets.length > 1 &&
        field("Sheet", sheet || layout.sheet, sheets, (sheet) => choose({ sheet })),
      isText && hasColumns && field(
        "What follows the word",
        layout.separator,
        SEPARATORS,
        (separator) => choose({ encoding, separator }),
      ),
      isText && !isPasted && field(
        "Encoding",
        layout.encoding.toLowerCase(),
        encodings,
        (encoding) => choose({ ...choices, encoding }),
      ),
    ),
  ];
}
