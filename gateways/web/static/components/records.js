// Parts of the history and standings screens: a paged list, and a heading with a game filter.

import { app, redraw, toast } from "../app.js";
import { clubSuffix } from "../clubs.js";
import { h } from "../dom.js";
import { request } from "../socket.js";

const STEP = 30;

/** A list whose rows are fetched from the server a page at a time, as they are shown. */
export class PagedList {
  #rows = [];
  #skip = 0;
  #more = true;
  #wanted = 0;

  /** `idOf` tells rows apart: a game that ends between two pages pushes one onto both. */
  constructor(type, field, game, idOf) {
    Object.assign(this, { type, field, game, idOf });
  }

  get shown() {
    return this.#rows.slice(0, this.#wanted);
  }

  async show(wanted) {
    while (this.#more && this.#rows.length < wanted) {
      const skip = this.#skip;
      const page = await request(this.type, { game: this.game, skip });
      const all = [...this.#rows, ...page[this.field]];
      this.#rows = [...new Map(all.map((row) => [this.idOf(row), row])).values()];
      [this.#skip, this.#more] = [skip + page[this.field].length, page.more];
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

export function heading(title, screen, chosen) {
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
