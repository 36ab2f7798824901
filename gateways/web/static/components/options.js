// The form for a new table's options, built from their JSON Schemas, and a summary of them.

import { withRedraw } from "../app.js";
import { h } from "../dom.js";
import { capitalize, contentLabels, formatDuration } from "../format.js";
import { contentPicker } from "./content-picker.js";

/** @import { Draft, FieldEvent, Game, Table } from "#types" */

/**
 * @typedef {object} OptionSchema The parts of an option's JSON Schema that the form uses.
 * @property {string} [type]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {string[]} [enum]
 * @property {number} [minimum]
 * @property {number} [maximum]
 */

const COMMON = ["seats", "grace", "clock", "rejoin"];
const PHONE_GRACE_S = 600; // a phone disconnects whenever its owner looks at another app

/** @param {string} key */
const optionName = (key) => capitalize(key.replaceAll("_", " "));

/**
 * The options that a new form starts with. The server's defaults apply to all the others.
 * @param {Game} game
 */
export function newOptions(game) {
  const grace = game.options.grace.default;
  return grace && grace < PHONE_GRACE_S ? { grace: PHONE_GRACE_S } : {};
}

/**
 * @param {string} key
 * @param {OptionSchema} schema
 * @param {Draft["options"]} options
 */
function field(key, schema, options) {
  const value = options[key] ?? schema.default;
  const label = h("span", optionName(key));
  const note = h("small.note", capitalize(schema.description ?? ""));
  /** @param {(input: HTMLInputElement) => unknown} read */
  const set = (read) =>
    withRedraw((/** @type {FieldEvent} */ { target }) => (options[key] = read(target)));
  if (schema.type === "boolean") {
    const box = h("input", {
      type: "checkbox",
      checked: value,
      onchange: set(({ checked }) => checked),
    });
    return h("label.tick", box, h("span", h("strong", label), note));
  }
  const onchange = set((input) => input.value); // the server reads numbers from text
  const bounds = { type: "number", required: true, min: schema.minimum, max: schema.maximum };
  const control = schema.enum
    ? h(
      "select",
      { value, onchange },
      schema.enum.map((each) => h("option", { value: each }, each)),
    )
    : h("input", { value, onchange, ...(schema.type === "integer" && bounds) });
  return h("label.field", label, control, note);
}

/**
 * @param {Game} game
 * @param {Draft} draft
 */
export function optionsForm(game, draft, { inRoom = false } = {}) {
  /** @param {OptionSchema} schema */
  const isFixed = ({ minimum, maximum }) => minimum !== undefined && minimum === maximum;
  /** @param {boolean} common */
  const fields = (common) =>
    Object.entries(game.options)
      .filter(
        ([key, schema]) =>
          COMMON.includes(key) === common && key !== game.content_kind && !isFixed(schema),
      )
      .map(([key, schema]) => field(key, schema, draft.options));
  /**
   * @param {"listed" | "friendly"} key
   * @param {string} label
   */
  function tick(key, label) {
    const onchange = withRedraw(() => (draft[key] = !draft[key]));
    return h("label.tick", h("input", { type: "checkbox", checked: draft[key], onchange }), label);
  }
  return h(
    "form.panel.stack",
    { id: "options", key: game.name, onsubmit: (event) => event.preventDefault() },
    h("h2", "Options for your table"),
    fields(false).length > 0 && h(".fields", fields(false)),
    game.content_kind in game.options && contentPicker(game, draft.options),
    !inRoom && tick("listed", "Show it among the open tables"),
    tick("friendly", "A friendly game, which counts for no standings"),
    h("details", h("summary", "Seats, clocks and rejoining"), h(".fields", fields(true))),
  );
}

/**
 * @param {Game} game
 * @param {Table} table
 */
export function optionChips(game, { options }) {
  /** @param {unknown} value */
  const display = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : value);
  /** @param {[string, unknown]} option */
  const isWorthShowing = ([key, value]) =>
    value !== "" && (!COMMON.includes(key) || (key === "clock" && value));
  /** @param {[string, unknown]} option */
  const chip = ([key, value]) =>
    h(
      "li.chip",
      { title: game.options[key]?.description },
      key === "clock" ? `${formatDuration(Number(value))} a move` : [
        `${optionName(key)}: `,
        h(
          "bdi",
          key === game.content_kind ? contentLabels(String(value)) : String(display(value)),
        ),
      ],
    );
  const chips = Object.entries(options).filter(isWorthShowing).map(chip);
  return chips.length > 0 && h("ul.chips", { "aria-label": "Options" }, chips);
}
