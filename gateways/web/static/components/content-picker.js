// The picker for a game's decks or levels, in the form for a table's options.

import { withRedraw } from "../app.js";
import { h } from "../dom.js";
import { capitalize } from "../format.js";
import { catalogOf, groupsOf } from "../library.js";
import { libraryLink } from "../screens/library.js";
import { showUploadDialog } from "./upload-dialog.js";

export { loadCatalog } from "../library.js";

/** @import { CatalogItem, Draft, Game } from "#types" */

/** @typedef {(names: string[]) => unknown} Choose */

/**
 * @param {Game} game
 * @param {Draft["options"]} options
 */
export function contentPicker(game, options) {
  const kind = game.content_kind;
  const mixes = game.module?.content?.mixes;
  /** @type {Choose} */
  const choose = (names) => names.length ? (options[kind] = names.join(",")) : delete options[kind];
  /** @param {string} name */
  const isUsable = (name) =>
    catalogOf(game)?.some((item) => item.name === name && !item.is_empty) ?? true;
  // What is sent is what is shown, though a choice may since have been renamed or removed.
  const chosen = String(options[kind] ?? "").split(",").filter((name) => name && isUsable(name));
  choose(chosen);
  const onSaved = (/** @type {string} */ name) =>
    choose(mixes ? [...new Set([...chosen, name])] : [name]);
  return h(
    ".field.picker",
    h("span", capitalize(kind)),
    (mixes ? several : one)(game, chosen, choose),
    h(
      ".chips",
      h(
        "button",
        { type: "button", onclick: () => showUploadDialog(game, { onSaved }) },
        `Bring your own ${kind}`,
      ),
      libraryLink(game, `Edit ${kind}s`),
    ),
  );
}

/**
 * @param {Game} game
 * @param {string[]} chosen
 * @param {Choose} choose
 */
function several(game, chosen, choose) {
  /**
   * @param {string} label
   * @param {CatalogItem[]} items
   */
  function toggle(label, items) {
    const names = items.map(({ name }) => name);
    const isOn = names.every((name) => chosen.includes(name));
    const others = chosen.filter((name) => !names.includes(name));
    const props = {
      type: "button",
      key: names.join(),
      title: items.length === 1 && items[0].summary,
      disabled: items[0].is_empty,
      "aria-pressed": isOn,
      onclick: withRedraw(() => choose(isOn ? others : [...others, ...names])),
    };
    return h("button.small", props, h("bdi", label));
  }
  /** @param {ReturnType<typeof groupsOf>[number]} group */
  function chips({ owner, heading, items }) {
    const isLong = items.length > 8;
    const all = owner === "built-in" && isLong && toggle("All of these", items);
    const buttons = items.map((item) => toggle(item.title, [item]));
    const group = h(".chips", { role: "group", "aria-label": heading }, all, buttons);
    const picked = items.filter(({ name }) => chosen.includes(name)).length;
    return isLong
      ? h(
        "details",
        { key: owner },
        h("summary", `${heading}: ${picked} of ${items.length}`),
        group,
      )
      : h("div", { key: owner }, h("small.note", h("bdi", heading)), group);
  }
  return [
    h("small.note", "Pick any number. With none picked, the built-in ones are mixed."),
    groupsOf(game).map(chips),
  ];
}

/**
 * @param {Game} game
 * @param {string[]} chosen
 * @param {Choose} choose
 */
function one(game, chosen, choose) {
  /** @param {CatalogItem} item */
  const option = ({ name, title, summary }) =>
    h("option", { key: name, value: name }, `${title} (${summary})`);
  return h(
    "select",
    {
      "aria-label": capitalize(game.content_kind),
      value: chosen[0] ?? "",
      onchange: withRedraw(({ target }) => choose([target.value].filter(Boolean))),
    },
    h("option", { value: "" }, "Choose at the table"),
    groupsOf(game).map(({ owner, heading, items }) =>
      h("optgroup", { key: owner, label: heading }, items.map(option))
    ),
  );
}
