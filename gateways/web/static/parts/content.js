// Choosing a game's decks or levels, and bringing one's own.

import { app, change, closeDialog, redraw, showDialog } from "../app.js";
import { h } from "../dom.js";
import { ask } from "../link.js";
import { capital } from "../words.js";

const MAX_BYTES = 2 ** 20; // the server's limit; far past it, the server would cut the line

const catalogs = new Map();

export async function loadCatalog(game) {
  if (game.content_kind)
    catalogs.set(game.name, (await ask("catalog", { game: game.name })).summaries);
}

export function contentPicker(game, options) {
  const kind = game.content_kind;
  const mixes = game.module?.content?.mixes;
  const summaries = Object.entries(catalogs.get(game.name) ?? {});
  const chosen = options[kind] ? options[kind].split(",") : [];
  const choose = (names) =>
    names.length ? (options[kind] = names.join(",")) : delete options[kind];
  const toggle = ([name, summary]) => {
    const isOn = chosen.includes(name);
    const onclick = change(() =>
      choose(isOn ? chosen.filter((each) => each !== name) : [...chosen, name]),
    );
    return h(
      "button.small",
      { type: "button", key: name, title: summary, "aria-pressed": isOn, onclick },
      isOn && "✓ ",
      name,
    );
  };
  const add = () => bring(game, (name) => choose(mixes ? [...new Set([...chosen, name])] : [name]));
  return h(
    ".field",
    h("span", capital(kind)),
    mixes
      ? [
          h(".chips", { role: "group", "aria-label": capital(kind) }, summaries.map(toggle)),
          h("small.note", "Pick any number; with none picked, all are mixed."),
        ]
      : h(
          "select",
          {
            "aria-label": capital(kind),
            value: options[kind] ?? "",
            onchange: change(({ target }) => choose([target.value].filter(Boolean))),
          },
          h("option", { value: "" }, "Choose at the table"),
          summaries.map(([name, summary]) =>
            h("option", { key: name, value: name }, `${name} (${summary})`),
          ),
        ),
    h("div", h("button", { type: "button", onclick: add }, `Bring your own ${kind}`)),
  );
}

async function base64(blob) {
  if (blob.size > MAX_BYTES) throw new Error("An upload has at most 1 MiB.");
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function bring(game, use) {
  const kind = game.content_kind;
  const { preview, example } = game.module?.content ?? {};
  let state = {};

  async function step(work) {
    const busy = (state = { busy: true });
    redraw();
    const outcome = await work().catch((error) => ({ problem: error.message }));
    if (state === busy) state = outcome;
    redraw();
  }

  const read = (blob, name) =>
    step(async () => {
      const file = { game: game.name, data: await base64(blob), name };
      return { file, reading: await ask("check", file) };
    });

  const keep = (file) =>
    step(async () => {
      const { name } = await ask("upload", file);
      await loadCatalog(game);
      use(name);
      closeDialog();
      return {};
    });

  function onchange({ target }) {
    const [file] = target.files;
    if (file) read(file, file.name.replace(/\.\w+$/, ""));
  }

  function onsubmit(event) {
    event.preventDefault();
    read(new Blob([event.target.elements.pasted.value]), "");
  }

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
      { onclick: () => keep(file), mounted: (button) => button.focus() },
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
          oninput: change(() => (state = {})),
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
