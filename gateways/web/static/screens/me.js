// The player's own screen: how they look to others, their devices, and their data.

import { app, confirm, redraw, toast, tryRequest } from "../app.js";
import { h } from "../dom.js";
import { onMe, setName } from "../player.js";
import { request } from "../socket.js";
import { avatar } from "../components/avatar.js";
import { devices, loadDevices } from "../components/devices.js";
import { notificationSettings } from "../components/notifications.js";
import { libraryLinks } from "./library.js";

/** @import { FormEvent, Screen } from "#types" */

const COLOURS = /** @type {const} */ (
  ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"]
);
const EMOJI = [..."🦊🐼🐸🐙🦉🐝🦋🐢🐳🦁🐧🦄🐨🦜🐞🦀🌵🍄🍉🍋🚀🎈🎸🌈"];

/** @type {(() => unknown) | null} */
let stopListening = null;

/** @param {FormEvent} event */
async function rename(event) {
  event.preventDefault();
  await setName(event.target.elements.name.value).then(
    () => toast("Saved. Games under way keep your old name."),
    ({ message }) => toast(message),
  );
}

/** @param {FormEvent} event */
async function setEmoji(event) {
  event.preventDefault();
  const field = event.target.elements.emoji;
  if (await tryRequest("update_player", { emoji: field.value })) field.value = "";
}

function appearance() {
  const { name, colour, emoji } = app.me;
  /** @param {typeof COLOURS[number]} each */
  const colourChoice = (each) =>
    h("button.swatch", {
      "data-colour": each,
      "aria-label": each,
      "aria-pressed": each === colour,
      onclick: () => tryRequest("update_player", { colour: each }),
    });
  /** @param {string} each */
  const emojiChoice = (each) =>
    h("button.swatch", {
      "aria-pressed": each === emoji,
      onclick: () => tryRequest("update_player", { emoji: each }),
    }, each);
  const other = "Any other emoji";
  return h(
    "section.panel.stack",
    h(".title.profile", avatar(app.me), h("h1", h("bdi", name))),
    h(
      "form.inline",
      { onsubmit: rename },
      h("input", { name: "name", "aria-label": "Your name", value: name, required: true }),
      h("button", "Rename"),
    ),
    h(
      "details",
      h("summary", "Your colour and emoji"),
      h(
        ".stack",
        h(".chips", { role: "group", "aria-label": "Colours" }, COLOURS.map(colourChoice)),
        h(".chips", { role: "group", "aria-label": "Emoji" }, EMOJI.map(emojiChoice)),
        h(
          "form.inline",
          { onsubmit: setEmoji },
          h("input", { name: "emoji", "aria-label": other, placeholder: other, required: true }),
          h("button", "Use it"),
        ),
      ),
    ),
    h("a.button", { href: `#/player/${app.me.id}` }, "Your results and ratings"),
    libraryLinks(),
  );
}

async function download() {
  const { data } = await request("export_player");
  const file = new Blob([JSON.stringify(data, null, 2)], { type: "application/json" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: "gamenight-player.json" }).click();
  URL.revokeObjectURL(href);
}

async function deletePlayer() {
  const isSure = await confirm({
    title: "Delete yourself for good?",
    text:
      "You lose your seats, clubs and standings, on all your devices. Your finished games will show “a former player”.",
    action: "Delete me",
  });
  if (isSure) await tryRequest("delete_player");
}

const data = () =>
  h(
    "section.panel.stack",
    { key: "data" },
    h("h2", "Your data"),
    h(
      ".actions",
      h("button", { onclick: () => download().catch(({ message }) => toast(message)) }, "Export"),
      h("button", { onclick: deletePlayer }, "Delete yourself"),
    ),
  );

/** @type {Screen} */
export const me = {
  title: () => app.name,
  close: () => stopListening?.(),

  async open() {
    stopListening = onMe(() => app.me && loadDevices().then(redraw, () => {}));
    await loadDevices();
  },

  draw: () => app.me && h(".narrow.stack", appearance(), devices(), notificationSettings(), data()),
};
