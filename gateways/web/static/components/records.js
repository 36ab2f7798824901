// Parts of the history and standings screens: a paged list, and a heading with a game filter.

import { app, redraw, toast } from "../app.js";
import { clubSuffix } from "../clubs.js";
import { h } from "../dom.js";

/** @import { Game } from "#types" */

const STEP = 30;

/**
 * A list whose rows are fetched from the server a page at a time, as they are shown.
 * @template Row
 */
export class PagedList {
  /** @type {Row[]} */
  #rows = [];
  #skip = 0;
  #more = true;
  #wanted = 0;

  /**
   * `idOf` tells rows apart: a game that ends between two pages pushes one onto both.
   * @param {(skip: number) => Promise<{ rows: Row[], more: boolean }>} fetchPage
   * @param {(row: Row) => string} idOf
   */
  constructor(fetchPage, idOf) {
    this.fetchPage = fetchPage;
    this.idOf = idOf;
  }

  get shown() {
    return this.#rows.slice(0, this.#wanted);
  }

  /** @param {number} wanted */
  async show(wanted) {
    while (this.#more && this.#rows.length < wanted) {
      const skip = this.#skip;
      const page = await this.fetchPage(skip);
      const all = [...this.#rows, ...page.rows];
      this.#rows = [...new Map(all.map((row) => [this.idOf(row), row])).values()];
      [this.#skip, this.#more] = [skip + page.rows.length, page.more];
    }
    this.#wanted = wanted;
    return this;
  }

  moreButton() {
    const onclick = () =>
      this.show(this.#wanted + STEP).then(redraw, ({ message }) => toast(message));
    const hasMore = this.#more || this.#rows.length > this.#wanted;
    return hasMore && h(".actions", h("button.small", { onclick }, "Show more"));
  }
}

/**
 * @param {string} title
 * @param {string} screen
 * @param {string} chosen
 */
export function heading(title, screen, chosen) {
  /** @param {Pick<Game, "name" | "title">} game */
  const choice = ({ name, title }) =>
    h("a.button.small", { href: `#/${screen}/${name}`, "aria-current": name === chosen }, title);
  return [
    h("h1", title, clubSuffix()),
    h(
      "nav.chips",
      { "aria-label": "Games" },
      [{ name: "", title: "All games" }, ...app.games.values()].map(choice),
    ),
  ];
}
