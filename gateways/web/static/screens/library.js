// The library screen, which lists a game's decks or levels, for their owners to manage.

import {
  app,
  closeDialog,
  confirm,
  navigate,
  redraw,
  showDialog,
  toast,
  withRedraw,
} from "../app.js";
import { h } from "../dom.js";
import { capitalize, isolate } from "../format.js";
import { iconOf } from "../games.js";
import { exportContent, freeTitle, groupsOf, loadCatalog } from "../library.js";
import { request } from "../socket.js";
import { newNaming, ownerField, titleField } from "../components/owner-fields.js";
import { showUploadDialog } from "../components/upload-dialog.js";
import { editPath, hasEditor } from "./edit.js";

/** @import { CatalogItem, Child, FormEvent, Game, Screen } from "#types" */

let cameFrom = ""; // the hash of the screen whose link led here

/**
 * A link to a game's library, from which Back returns to this screen.
 * @param {Game} game
 * @param {string} label
 */
export const libraryLink = (game, label) =>
  h("a.button", {
    href: `#/library/${game.name}`,
    onclick: () => (cameFrom = location.hash),
  }, label);

/** Links to the library of each game that has one. */
export const libraryLinks = () =>
  h(
    ".actions",
    [...app.games.values()].filter((game) => game.content_kind).map((game) =>
      libraryLink(game, `${game.title} ${game.content_kind}s`)
    ),
  );

/**
 * Opens a dialog with a form. It stays open, with the reason, if `submit` is refused.
 * @param {string} title
 * @param {() => Child} fields
 * @param {string} action
 * @param {() => Promise<unknown>} submit
 */
function ask(title, fields, action, submit) {
  let problem = "";
  /** @param {FormEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    await submit().then(closeDialog, ({ message }) => (problem = message));
    redraw();
  }
  showDialog(title, () =>
    h(
      "form.stack",
      { onsubmit, mounted: (form) => form.querySelector("input").select() },
      fields(),
      h("p.error", { role: "alert" }, problem),
      h("button.primary", action),
    ));
}

/** @param {Game} game */
function newDeck(game) {
  const naming = newNaming(freeTitle(game));
  let shared = false;
  const sharing = () =>
    h(
      "label.tick",
      h("input", {
        type: "checkbox",
        checked: shared,
        onchange: withRedraw(({ target }) => (shared = target.checked)),
      }),
      "Every member adds cards, and sees only their own",
    );
  const fields =
    () => [titleField(naming), ownerField(naming), naming.owner === "club" && sharing()];
  ask("A new deck", fields, "Start it", async () => {
    const deck = { ...naming, game: game.name, shared: shared && naming.owner === "club" };
    navigate(editPath(game, (await request("create_deck", deck)).name));
  });
}

/**
 * @param {Game} game
 * @param {CatalogItem} item
 */
function rename(game, { name, title }) {
  const naming = { title };
  ask(`Rename ${isolate(title)}`, () => titleField(naming), "Rename", async () => {
    await request("rename_content", { game: game.name, name, title: naming.title });
    await loadCatalog(game);
  });
}

/**
 * @param {Game} game
 * @param {CatalogItem} item
 */
async function remove(game, { name, title, summary, owner, is_shared }) {
  const whose = is_shared
    ? ", with every member’s cards"
    : owner === "club"
    ? ", for the whole club"
    : "";
  const isSure = await confirm({
    title: `Remove ${isolate(title)}?`,
    text: `It goes for good (${summary})${whose}. Games under way and replays keep what they used.`,
    action: "Remove it",
  });
  if (!isSure) return;
  await request("remove_content", { game: game.name, name });
  await loadCatalog(game);
}

/**
 * @param {Game} game
 * @param {CatalogItem} item
 */
function row(game, item) {
  const { name, title, summary, can_manage, is_shared } = item;
  /**
   * @param {string} label
   * @param {() => unknown} act
   */
  function button(label, act) {
    async function onclick() {
      await Promise.resolve(act()).catch(({ message }) => toast(message));
      redraw();
    }
    return h("button.small", { "aria-label": `${label}: ${title}`, onclick }, label);
  }
  const edit = is_shared ? "Your cards" : "Edit";
  const canOpen = can_manage || is_shared;
  return h(
    "li",
    { key: name },
    h(
      ".what",
      h("strong", h("bdi", title)),
      h("p.note", summary, is_shared && " · every member adds their own"),
    ),
    h(
      ".chips",
      canOpen && hasEditor(game) && button(edit, () => navigate(editPath(game, name))),
      (canOpen || item.owner === "built-in") && button("Export", () => exportContent(game, name)),
      can_manage && [
        button("Rename", () => rename(game, item)),
        !is_shared && button("Replace", () => showUploadDialog(game, { replaces: item })),
        button("Remove", () => remove(game, item)),
      ],
    ),
  );
}

/**
 * @param {Game} game
 * @param {ReturnType<typeof groupsOf>[number]} group
 */
function section(game, { owner, heading, items }) {
  const list = h("ul.rows", items.map((item) => row(game, item)));
  return owner === "player" || owner === "club"
    ? h("section.panel", { key: owner }, h("h2", h("bdi", heading)), list)
    : h("details.panel", { key: owner }, h("summary", `${heading}: ${items.length}`), list);
}

/** @type {Screen} */
export const library = {
  title: (name) => app.games.has(name) && capitalize(`${app.games.get(name).content_kind}s`),
  open(name) {
    const game = app.games.get(name);
    return game?.content_kind ? loadCatalog(game) : navigate("home", true);
  },

  draw(name) {
    const game = app.games.get(name);
    const kind = game?.content_kind;
    if (!kind) return null;
    const start = () => (kind === "deck" ? newDeck(game) : navigate(editPath(game)));
    return h(
      ".library.stack",
      h(
        ".title",
        h("span.icon", { "aria-hidden": true }, iconOf(game)),
        h("h1.what", `${game.title} ${kind}s`),
        h("a.button.small", { href: cameFrom || `#/game/${name}` }, "Back"),
      ),
      h(
        ".chips",
        hasEditor(game) &&
          h("button.primary", { onclick: start }, kind === "deck" ? "New deck" : "Draw a level"),
        h("button", { onclick: () => showUploadDialog(game, {}) }, "Upload or paste"),
      ),
      groupsOf(game).map((group) => section(game, group)),
    );
  },
};
