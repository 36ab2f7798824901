// The sections of the player's own screen that list their devices and issue codes for more.

import { confirm, showDialog, toast, tryRequest } from "../app.js";
import { h } from "../dom.js";
import { formatDay } from "../format.js";
import { request } from "../socket.js";
import { copyField } from "./dialogs.js";

/** @import { Reply } from "#types" */

/** @type {Reply<"devices"> | null} */
let listing = null;

export async function loadDevices() {
  listing = await request("devices");
}

/** @param {Error} error */
const showError = ({ message }) => toast(message);

async function addDevice() {
  const known = listing.devices.map(({ id }) => id);
  const { code, url, qr } = await request("link");
  const draw = () => [
    h(
      "p",
      "Scan this with the other device, or open the link there. It works once, for 10 minutes.",
    ),
    h(
      ".share",
      h("img", { src: qr, alt: "The link as a QR code" }),
      h(".stack", copyField("Link for the other device", url), copyField("Device code", code)),
    ),
    h("p.note", "Keep it to yourself: whoever uses it becomes you."),
  ];
  showDialog("Add a device", draw, () => listing.devices.every(({ id }) => known.includes(id)));
}

async function saveRecoveryCode() {
  const question = {
    title: "Replace your recovery code?",
    text: "The one that you have saved will stop working.",
    action: "Replace it",
  };
  if (listing.has_recovery_code && !(await confirm(question))) return;
  const { code } = await request("recovery");
  await loadDevices();
  showDialog("Your recovery code", () => [
    h("p", "Keep it somewhere safe. It works once, and cannot be shown again."),
    copyField("Recovery code", code),
    h("p.note", "To use it, choose “I already play here on another device” on a new device."),
  ]);
}

/** @param {typeof listing.devices[number]} device */
async function removeDevice({ id, label }) {
  const isLast = listing.devices.length === 1 && !listing.has_recovery_code;
  const question = id === listing.this
    ? {
      title: "Sign out here?",
      text: isLast
        ? "This is your only device, and you have no recovery code. Only the server’s operator could let you back in."
        : "To come back, you will need a code from another device, or your recovery code.",
      action: "Sign out",
    }
    : {
      title: `Remove ${label}?`,
      text: "It is signed out at once, and your seats’ rejoin codes stop working.",
      action: "Remove it",
    };
  if (await confirm(question)) await tryRequest("remove_device", { device_id: id });
}

/** @param {typeof listing.devices[number]} device */
function deviceRow(device) {
  const isThis = device.id === listing.this;
  return h(
    "li",
    { key: device.id },
    h(
      ".what",
      { id: `device-${device.id}` },
      h("strong", h("bdi", device.label)),
      h("p.note", isThis ? "This device" : `Last used ${formatDay(device.seen_at)}`),
    ),
    h(
      "button.small",
      { "aria-describedby": `device-${device.id}`, onclick: () => removeDevice(device) },
      isThis ? "Sign out" : "Remove",
    ),
  );
}

export const devices = () =>
  listing && h(
    "section.panel.stack",
    { key: "devices", "aria-label": "Your devices" },
    h("h2", "Your devices"),
    h("ul.rows", listing.devices.map(deviceRow)),
    h(
      ".actions",
      h("button.primary", { onclick: () => addDevice().catch(showError) }, "Add a device"),
      h(
        "button",
        { onclick: () => saveRecoveryCode().catch(showError) },
        listing.has_recovery_code ? "Replace recovery code" : "Get a recovery code",
      ),
    ),
    h("p.note", "There is no password. A recovery code lets you back in if you lose every device."),
  );
