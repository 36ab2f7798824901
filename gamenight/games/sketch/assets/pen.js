// Turns a finger's or a mouse's movements into strokes, and sends them as they are drawn.

import { HEIGHT, WIDTH } from "./picture.js";

/** @import { Stroke } from "./picture.js" */

const SEND_MS = 80;
const MIN_STEP = 5;
const MAX_POINTS = 50;

export class Pen {
  colour = 0;
  width = 0;
  /** @type {Stroke[]} */
  unconfirmed = []; // shown at once, until the server has them. The last may still be growing.
  /** @type {Stroke | null} */
  #growing = null;
  /** @type {{ id: number, x: number, y: number } | null} */
  #tip = null;
  #send;
  #redraw;

  /**
   * @param {(stroke: Stroke) => Promise<boolean>} send
   * @param {() => void} redraw
   */
  constructor(send, redraw) {
    this.#send = send;
    this.#redraw = redraw;
  }

  handlers = {
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      if (event.button || this.#tip) return;
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
      this.#flush();
      this.#add(event, false);
    },
    onpointermove: (/** @type {PointerEvent} */ event) => {
      if (event.pointerId === this.#tip?.id) this.#add(event, true);
    },
    onlostpointercapture: (/** @type {PointerEvent} */ event) => {
      if (event.pointerId !== this.#tip?.id) return;
      this.#flush();
      this.#tip = null;
    },
  };

  /** Drops the line that is being drawn, since it can no longer be sent. */
  lift() {
    this.unconfirmed = this.unconfirmed.filter((stroke) => stroke !== this.#growing);
    this.#growing = this.#tip = null;
  }

  /**
   * @param {PointerEvent} event
   * @param {boolean} goesOn
   */
  #add({ currentTarget, clientX, clientY, pointerId }, goesOn) {
    const box = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    /** @type {(part: number, size: number) => number} */
    const scaled = (part, size) => Math.round(Math.min(1, Math.max(0, part)) * size);
    const x = scaled((clientX - box.left) / box.width, WIDTH);
    const y = scaled((clientY - box.top) / box.height, HEIGHT);
    if (goesOn && Math.hypot(x - this.#tip.x, y - this.#tip.y) < MIN_STEP) return;
    this.#tip = { id: pointerId, x, y };
    if (!this.#growing) {
      this.unconfirmed.push(this.#growing = [this.colour, this.width, goesOn, []]);
      setTimeout(() => this.#flush(), SEND_MS);
    }
    if (this.#growing[3].push(x, y) === 2 * MAX_POINTS) this.#flush();
    this.#redraw();
  }

  async #flush() {
    const stroke = this.#growing;
    if (!stroke) return;
    this.#growing = null;
    if (!(await this.#send(stroke))) this.lift();
    this.unconfirmed = this.unconfirmed.filter((each) => each !== stroke);
    this.#redraw();
  }
}
