// The card editor. Each change is stored at once, so that several people can edit one deck.

import { confirm, redraw, toast, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { isolate } from "../format.js";
import { fetchContent, itemPath, sendFile } from "../library.js";
import { request } from "../socket.js";
import { showUploadDialog } from "../components/upload-dialog.js";

/** @import { FormEvent, Game, Reply } from "#types" */

/** @typedef {{ word: string, forbidden?: string[] }} Card */

const PAGE = 50;

/** @param {string} text */
const keyOf = (text) => text.normalize("NFKC").trim().toLowerCase();

/**
 * Splits at semicolons if there are any, so that a word can hold a comma.
 * @param {string} text
 */
const splitWords = (text) =>
  text.split(/[;；؛]/.test(text) ? /[;；؛]/ : /[,，،、]/).map((word) => word.trim()).filter(
    Boolean,
  );

/** @param {string[]} words */
const joinWords = (words = []) =>
  words.some((word) => /[,，،、]/.test(word)) ? `${words.join("; ")};` : words.join(", ");

/**
 * @param {Game} game
 * @param {Reply<"get_content">} stored
 */
export function cardEditor(game, stored) {
  const { name } = stored.item;
  const isList = game.name !== "taboo"; // its cards have no forbidden words
  const cards = () => /** @type {Card[]} */ (stored.value);
  /** @type {Card | null} */
  let changing = null;
  /** @type {{ of: Card | null, text: string } | null} */
  let problem = null;
  let search = "";
  let shown = PAGE;

  async function reload() {
    stored = await fetchContent(game, name);
    redraw();
  }

  /**
   * @param {Card | null} old
   * @param {Card} card
   */
  async function store(old, card) {
    const isSame = (/** @type {Card} */ { word }) => keyOf(word) === keyOf(card.word);
    if (cards().some(isSame) && !(old && isSame(old))) {
      throw new Error(`There is a card for ${isolate(card.word)} already.`);
    }
    if (!isList && (!card.word || !card.forbidden.length)) {
      throw new Error("A card needs a word, and a forbidden word or more.");
    }
    const query = { instead_of: old?.word ?? "" };
    await sendFile(game, `${itemPath(name)}/add-cards`, JSON.stringify([card]), query);
  }

  /** @param {Card | null} old */
  function form(old) {
    /** @param {FormEvent} event */
    async function onsubmit(event) {
      event.preventDefault();
      const { word, forbidden = { value: "" } } = event.target.elements;
      const typed = [word.value, forbidden.value];
      try {
        await store(old, { word: typed[0].trim(), forbidden: splitWords(typed[1]) });
        problem = null;
        if (old) changing = null;
        else if (word.value === typed[0] && forbidden.value === typed[1]) {
          word.value = forbidden.value = "";
          word.focus();
        }
        await reload();
      } catch ({ message }) {
        problem = { of: old, text: message.replace(/^line \d+: /, "") };
        redraw();
      }
    }
    const text = { required: true, autocomplete: "off", dir: "auto" };
    const cancel = withRedraw(() => (changing = null));
    return h(
      "form.stack",
      { onsubmit, "aria-label": old ? "Change the card" : "A new card" },
      h(
        "label.field",
        h("span", isList ? "Card" : "Word"),
        h("input", {
          ...text,
          name: "word",
          maxlength: isList ? 120 : 100,
          value: old?.word,
          mounted: (input) => old && input.focus(),
        }),
      ),
      !isList && h(
        "label.field",
        h("span", "Forbidden words, with commas"),
        h("input", {
          ...text,
          name: "forbidden",
          value: old ? joinWords(old.forbidden) : undefined,
        }),
      ),
      h("p.error", { role: "alert" }, problem?.of === old && problem.text),
      h(
        ".chips",
        h("button.primary", old ? "Save" : "Add the card"),
        old
          ? h("button", { type: "button", onclick: cancel }, "Cancel")
          : h("button", { type: "button", onclick: addMany }, "Add many"),
      ),
    );
  }

  const addMany = () => showUploadDialog(game, { addsTo: stored.item, onSaved: reload });

  /** @param {Card} card */
  async function remove({ word, forbidden }) {
    const question = { title: `Delete ${isolate(word)}?`, text: joinWords(forbidden) };
    if (!(await confirm({ ...question, action: "Delete it" }))) return;
    await request("remove_card", { game: game.name, name, word }).then(reload)
      .catch(({ message }) => toast(message));
  }

  /** @param {Card} card */
  function row(card) {
    const { word, forbidden } = card;
    if (changing?.word === word) return h("li", { key: word }, h(".what", form(changing)));
    const change = withRedraw(() => (changing = card));
    return h(
      "li",
      { key: word },
      h(".what", h("strong", h("bdi", word)), h("p.note", h("bdi", joinWords(forbidden)))),
      h("button.small", { "aria-label": `Change: ${word}`, onclick: change }, "Change"),
      h("button.small", { "aria-label": `Delete: ${word}`, onclick: () => remove(card) }, "Delete"),
    );
  }

  return () => {
    const { summary, is_shared } = stored.item;
    const found = cards()
      .filter(({ word, forbidden }) => keyOf(`${word} ${forbidden ?? ""}`).includes(keyOf(search)))
      .reverse();
    const oninput = withRedraw(({ target }) => (search = target.value));
    return [
      is_shared &&
      h("p.note", "Every member adds cards, and nobody sees the others’ until they are dealt."),
      h("section.panel", { key: "new" }, form(null)),
      h(
        "section.panel.stack",
        { key: "cards" },
        h("h2", { role: "status" }, summary, is_shared && `, ${cards().length} from you`),
        (cards().length > 10 || search) &&
          h("input", {
            type: "search",
            "aria-label": "Find a card",
            placeholder: "Find a card",
            oninput,
          }),
        h("ul.rows", { "aria-label": "Cards" }, found.slice(0, shown).map(row)),
        found.length > shown &&
          h("button", { onclick: withRedraw(() => (shown += 4 * PAGE)) }, "Show more"),
      ),
    ];
  };
}
