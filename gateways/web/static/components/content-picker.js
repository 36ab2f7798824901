// The picker for a game's decks or levels, and the dialog for uploading one.

import { app, closeDialog, redraw, showDialog, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { request } from "../socket.js";
import { capitalize } from "../format.js";

/** @import { Draft, FieldEvent, Fields, FormEvent, Game, Reply } from "#types" */

/**
 * @typedef {object} UploadState
 * @property {boolean} [busy]
 * @property {string} [problem]
 * @property {Fields<"upload">} [file]
 * @property {Reply<"check">} [reading]
 */

const MAX_BYTES = 2 ** 20; // the server's limit; far past it, the server would disconnect

/** @type {Map<string, Reply<"catalog">["summaries"]>} */
const catalogs = new Map();

/** @param {Game} game */
export async function loadCatalog(game) {
  if (game.content_kind) {
    catalogs.set(game.name, (await request("catalog", { game: game.name })).summaries);
  }
}

/**
 * @param {Game} game
 * @param {Draft["options"]} options
 */
export function contentPicker(game, options) {
  const kind = game.content_kind;
  const mixes = game.module?.content?.mixes;
  const summaries = Object.entries(catalogs.get(game.name) ?? {});
  /** @type {string[]} */
  const chosen = options[kind] ? options[kind].split(",") : [];
  /** @param {string[]} names */
  const choose = (names) => names.length ? (options[kind] = names.join(",")) : delete options[kind];
  /** @param {[string, string]} entry */
  const toggle = ([name, summary]) => {
    const isOn = chosen.includes(name);
    const onclick = withRedraw(() =>
      choose(isOn ? chosen.filter((each) => each !== name) : [...chosen, name])
    );
    return h(
      "button.small",
      { type: "button", key: name, title: summary, "aria-pressed": isOn, onclick },
      isOn && "✓ ",
      name,
    );
  };
  const add = () =>
    showUploadDialog(game, (name) => choose(mixes ? [...new Set([...chosen, name])] : [name]));
  return h(
    ".field",
    h("span", capitalize(kind)),
    mixes
      ? [
        h(".chips", { role: "group", "aria-label": capitalize(kind) }, summaries.map(toggle)),
        h("small.note", "Pick any number; with none picked, all are mixed."),
      ]
      : h(
        "select",
        {
          "aria-label": capitalize(kind),
          value: options[kind] ?? "",
          onchange: withRedraw(({ target }) => choose([target.value].filter(Boolean))),
        },
        h("option", { value: "" }, "Choose at the table"),
        summaries.map(([name, summary]) =>
          h("option", { key: name, value: name }, `${name} (${summary})`)
        ),
      ),
    h("div", h("button", { type: "button", onclick: add }, `Bring your own ${kind}`)),
  );
}

/** @param {Blob} blob */
async function base64(blob) {
  if (blob.size > MAX_BYTES) throw new Error("An upload has at most 1 MiB.");
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * @param {Game} game
 * @param {(name: string) => unknown} onUploaded
 */
function showUploadDialog(game, onUploaded) {
  const kind = game.content_kind;
  const { preview, example } = game.module?.content ?? {};
  /** @type {UploadState} */
  let state = {};

  /** @param {() => Promise<UploadState>} work */
  async function runStep(work) {
    const busy = (state = { busy: true });
    redraw();
    const outcome = await work().catch((error) => ({ problem: error.message }));
    if (state === busy) state = outcome;
    redraw();
  }

  /**
   * @param {Blob} blob
   * @param {string} name
   */
  const check = (blob, name) =>
    runStep(async () => {
      /** @type {Fields<"upload">} */
      const file = { game: game.name, data: await base64(blob), name };
      return { file, reading: await request("check", file) };
    });

  /** @param {Fields<"upload">} file */
  const upload = (file) =>
    runStep(async () => {
      const { name } = await request("upload", file);
      await loadCatalog(game);
      onUploaded(name);
      closeDialog();
      return {};
    });

  /** @param {FieldEvent} event */
  function onchange({ target }) {
    const [file] = target.files;
    if (file) check(file, file.name.replace(/\.\w+$/, ""));
  }

  /** @param {FormEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    check(new Blob([event.target.elements.pasted.value]), "");
  }

  /** @param {UploadState} state */
  const report = ({ file, reading }) => [
    h(
      ".report.stack",
      h("strong", `Read: ${reading.summary}`),
      reading.warnings.length > 0 &&
        h(
          "ul.error",
          reading.warnings.map((text) => h("li", text)),
        ),
      preview?.(reading.preview, h),
    ),
    h(
      "button.primary",
      { onclick: () => upload(file), mounted: (button) => button.focus() },
      `Use this ${kind}`,
    ),
    h(
      "p.note",
      `It is kept on the server, where ${app.club ? "your club" : "everyone"} can use it.`,
    ),
  ];

  showDialog(`Your own ${kind}`, () => [
    h("label.field", h("span", "Choose a file"), h("input", { type: "file", onchange })),
    h(
      "form.stack",
      { onsubmit },
      h(
        "label.field",
        h("span", "Or paste it"),
        h("textarea", {
          name: "pasted",
          rows: 4,
          required: true,
          placeholder: example,
          oninput: withRedraw(() => (state = {})),
        }),
      ),
      h("button", "Read it"),
    ),
    h(
      ".stack",
      { role: "status" },
      state.busy && h("p.note", "Reading…"),
      state.problem && h("p.error", state.problem),
      state.reading && report(state),
    ),
  ]);
}
