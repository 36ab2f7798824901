// The dialog that reads a file or pasted text, shows what it holds, and stores it.

import { app, closeDialog, redraw, showDialog, toast, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { isolate } from "../format.js";
import {
  catalogOf,
  freeTitle,
  itemPath,
  loadCatalog,
  MAX_FILE_BYTES,
  sendFile,
} from "../library.js";
import { MAX_TITLE_CHARS, newNaming, ownerField, titleField } from "./owner-fields.js";
import { missingRole, readChoices } from "./read-choices.js";

/** @import { CatalogItem, FieldEvent, FormEvent, Game, Layout, Reading } from "#types" */
/** @import { Choices } from "./read-choices.js" */

/**
 * @typedef {object} Upload
 * @property {Blob | string} [file] Text if it was pasted.
 * @property {string} [fileName]
 * @property {Choices} [choices]
 * @property {Layout} [layout]
 * @property {Reading} [reading]
 * @property {string} [problem]
 * @property {number} [sent] The fraction that has gone, while a request is under way.
 */

/**
 * @typedef {object} Purpose With neither `replaces` nor `addsTo`, it makes a new deck or level.
 * @property {CatalogItem} [replaces]
 * @property {CatalogItem} [addsTo]
 * @property {(name: string) => unknown} [onSaved]
 */

/**
 * @param {Game} game
 * @param {Purpose} purpose
 */
export function showUploadDialog(game, { replaces, addsTo, onSaved }) {
  const kind = game.content_kind;
  const { preview, example } = game.module?.content ?? {};
  const naming = newNaming(freeTitle(game));
  /** @type {Upload} */
  let upload = {};

  /**
   * @param {Upload} mine
   * @param {string} path
   * @param {Choices} [query]
   */
  async function send(mine, path, query) {
    const onProgress = withRedraw((/** @type {number} */ fraction) => (mine.sent = fraction));
    mine.problem = "";
    onProgress(0);
    try {
      return await sendFile(game, path, mine.file, { ...mine.choices, ...query }, onProgress);
    } catch (error) {
      [mine.problem, mine.layout] = [error.message, error.layout ?? mine.layout];
      return null;
    } finally {
      onProgress(undefined);
    }
  }

  /** @param {Upload} next */
  async function check(next) {
    upload = next;
    if (new Blob([next.file]).size > MAX_FILE_BYTES) {
      next.problem = "That is larger than 1 MiB, the most for an upload. Split it into parts.";
    } else {
      next.reading = await send(next, "check");
      next.layout = next.reading?.layout ?? next.layout;
    }
    redraw();
  }

  /** @type {(choices: Choices, isComplete?: boolean) => unknown} */
  function choose(choices, isComplete = true) {
    if (isComplete) return check({ ...upload, choices });
    upload = { ...upload, choices, reading: null, problem: missingRole(upload.layout) };
    redraw();
  }

  /** @param {FieldEvent} event */
  async function onFile({ target }) {
    const [chosen] = target.files;
    if (!chosen) return;
    // A copy, since the file may be edited while the dialog is open, and then be chosen again.
    const bytes = await chosen.slice(0, MAX_FILE_BYTES + 1).arrayBuffer().catch(() => {});
    target.value = "";
    if (!bytes) return toast("That file could not be opened.");
    naming.title = chosen.name.replace(/\.\w+$/, "").slice(0, MAX_TITLE_CHARS);
    await check({ file: new Blob([bytes]), fileName: chosen.name, choices: {} });
  }

  /** @param {FormEvent} event */
  function onPaste(event) {
    event.preventDefault();
    return check({ file: event.target.elements.pasted.value, choices: {} });
  }

  /** What storing the file would replace: a corrected file has the name of the old one. */
  const replaced = () =>
    replaces ??
      catalogOf(game)?.find(({ title, owner, can_manage, is_shared }) =>
        can_manage && !is_shared && owner === naming.owner &&
        title.toLowerCase() === naming.title.trim().toLowerCase()
      );

  /** @param {FormEvent} event */
  async function save(event) {
    event.preventDefault();
    if (!upload.reading) return;
    const old = addsTo ?? replaced();
    const saved = old
      ? await send(upload, `${itemPath(old.name)}/${addsTo ? "add-cards" : "replace"}`)
      : await send(upload, "catalog", { name: naming.title, owner: naming.owner });
    if (!saved) return;
    await loadCatalog(game).catch(() => {}); // a reconnection loads it too
    await onSaved?.(saved.name);
    if (app.dialog?.draw === draw) closeDialog();
    redraw();
  }

  /** @param {Reading} reading */
  const report = ({ notes, warnings, preview: value }) =>
    h(
      ".report.stack",
      notes.map((text) => h("p", text)),
      warnings.length > 0 && h("ul.error", { tabindex: 0 }, warnings.map((text) => h("li", text))),
      preview && h(".sample", { tabindex: 0 }, preview(value, h)),
    );

  const pasteForm = () =>
    h(
      "form.stack",
      { onsubmit: onPaste },
      h(
        "label.field",
        h("span", "Or paste it"),
        h("textarea", {
          name: "pasted",
          rows: 3,
          required: true,
          placeholder: example,
          oninput: withRedraw(() => (upload = {})),
        }),
      ),
      h("button", "Read it"),
    );

  /** What stays in sight at the foot of the dialog: the progress, a problem, and the way on. */
  function footer() {
    const { sent, problem, reading } = upload;
    const old = !addsTo && replaced();
    const label = old ? `Replace ${isolate(old.title)}` : `Use this ${kind}`;
    const isBusy = sent !== undefined;
    const doubts = reading?.warnings.length ? ", with warnings" : "";
    return h(
      ".upload-footer",
      h(
        "div",
        { role: "status" },
        isBusy
          ? (sent < 1 ? "Sending…" : "Reading…")
          : reading && `Read: ${reading.summary}${doubts}`,
        problem && h("p.error", problem),
      ),
      isBusy &&
        h("progress", {
          key: String(sent < 1),
          "aria-label": "Progress",
          ...(sent < 1 && { value: sent }),
        }),
      reading && [
        old && h("p.note", `The old one (${old.summary}) is lost, except to games under way.`),
        h(
          "button.primary",
          { form: "upload", disabled: isBusy },
          addsTo ? "Add these cards" : label,
        ),
      ],
    );
  }

  const draw = () => [
    h(
      "label.button.file-button",
      "Choose a file",
      h("input.unseen", { type: "file", onchange: onFile }),
    ),
    upload.fileName ? h("h3", h("bdi", upload.fileName)) : pasteForm(),
    (upload.layout || upload.reading) && h(
      "form.stack",
      {
        id: "upload",
        key: "upload",
        onsubmit: save,
        mounted: (form) => upload.fileName || form.scrollIntoView(),
      },
      upload.layout && readChoices(upload.layout, upload.choices, choose, {
        isPasted: !upload.fileName,
        hasColumns: kind === "deck",
      }),
      upload.reading && [
        report(upload.reading),
        !replaces && !addsTo && [titleField(naming), ownerField(naming)],
      ],
    ),
    upload.file && footer(),
  ];

  const target = replaces ?? addsTo;
  const verb = addsTo ? "Add cards to" : "Replace";
  showDialog(target ? `${verb} ${isolate(target.title)}` : `Your own ${kind}`, draw);
}
