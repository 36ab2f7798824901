// Makes one gesture act once. A control ignores a double tap, a tap that was meant for the control
// whose place it has just taken, and any tap while its request is pending.

const CONTROLS = "button, a[href], summary";
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 10;
const REACTION_MS = 500; // to notice that a control has changed

/** @type {{ x: number, y: number } | null} */
let tap = null; // the last one, while another would be its double
/** @type {Element | null} */
let underTap = null;
/** @type {Event | null} */
let gesture = null; // the last click or submission
let isOwnChange = false; // whether the next render follows from something that the player did
/** @type {Map<Element, { label: string, box: DOMRect, onScreen?: DOMRect }>} */
let placed = new Map(); // the controls of the last render that can change by themselves
/** @type {WeakMap<Element, string>} */
const pending = new WeakMap(); // what each busy control has sent of its form

/** @param {Element} control */
function formText(control) {
  const form = control instanceof HTMLButtonElement && control.form;
  return form ? JSON.stringify([...new FormData(form)]) : "";
}

/**
 * Shows the control that is being pressed, if any, as busy until the promise settles.
 * @template T
 * @param {Promise<T>} promise
 */
export function showPending(promise) {
  const event = gesture?.eventPhase ? gesture : null; // only while it is being dispatched
  const control = event instanceof SubmitEvent ? event.submitter : controlOf(event?.target);
  if (!control || pending.has(control) || control.closest("[data-repeats]")) return promise;
  pending.set(control, formText(control));
  control.setAttribute("aria-busy", "true");
  return promise.finally(() => {
    pending.delete(control);
    control.removeAttribute("aria-busy");
  });
}

/** Holds back the controls that a render has put under a finger. */
export function afterRender() {
  if (tap) markUnderTap();
  const before = placed;
  placed = new Map();
  // A board's cells are left out: they stay put, and always mean the same.
  for (
    const control of document.querySelectorAll(`.stage :is(${CONTROLS}):not([data-columns] *)`)
  ) {
    const box = pageBox(control);
    const label = control.textContent;
    const onScreen = control.getBoundingClientRect(); // which a sticky control keeps in a scroll
    placed.set(control, { label, box, onScreen });
    const was = before.get(control);
    const hasStayed = was?.label === label &&
      (overlap(was.box, box) || overlap(was.onScreen, onScreen));
    if (isOwnChange || hasStayed) continue;
    if ([...before.values()].some((old) => old.label !== label && overlap(old.box, box))) {
      markNew(control);
    }
  }
  for (const board of document.querySelectorAll(".stage [data-columns]")) {
    placed.set(board, { label: null, box: pageBox(board) });
  }
}

/** @param {unknown} target */
const controlOf = (target) => (target instanceof Element ? target.closest(CONTROLS) : null);

/** @param {Element} element */
function pageBox(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return new DOMRect(x + scrollX, y + scrollY, width, height);
}

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Element} control */
function markNew(control) {
  const mark = String(performance.now());
  control.setAttribute("data-new", mark);
  setTimeout(
    () => control.getAttribute("data-new") === mark && control.removeAttribute("data-new"),
    REACTION_MS,
  );
}

function markUnderTap() {
  underTap?.removeAttribute("data-tapped"); // first, since it hides the control from the search
  underTap = tap && controlOf(document.elementFromPoint(tap.x, tap.y));
  underTap?.setAttribute("data-tapped", "");
}

/** @param {MouseEvent} event */
const isDoubleTap = ({ detail, clientX, clientY }) =>
  detail > 0 && tap !== null && Math.hypot(clientX - tap.x, clientY - tap.y) < DOUBLE_TAP_PX;

/** @param {MouseEvent} event */
function onClick(event) {
  const control = controlOf(event.target);
  // Enter in a field also clicks its form's button, and is meant wherever that button has moved.
  const isAimed = event.detail > 0 || control === document.activeElement;
  const isHeldBack = control &&
    ((isAimed && control.hasAttribute("data-new")) || pending.get(control) === formText(control));
  if (isHeldBack || (event.isTrusted && isDoubleTap(event))) {
    event.preventDefault();
    return event.stopPropagation();
  }
  gesture = event;
  if (!control || !event.detail) return; // a key press has no `detail`
  const thisTap = control.closest("[data-repeats]") ? null : { x: event.clientX, y: event.clientY };
  tap = thisTap;
  markUnderTap();
  setTimeout(() => {
    if (tap === thisTap) tap = null;
    markUnderTap();
  }, DOUBLE_TAP_MS);
}

/**
 * Keeps a tapped button at a table from taking the focus, and with it Enter and the space bar.
 * @param {MouseEvent} event
 */
function onMouseDown(event) {
  if (isDoubleTap(event)) return event.preventDefault(); // it would select text
  const button = controlOf(event.target);
  if (!button?.matches(".at-table button:not([data-columns] *)")) return;
  event.preventDefault();
  const focused = document.activeElement;
  const isTypingHere = focused.matches("input") && button.closest(".view, form")?.contains(focused);
  if (!isTypingHere && focused instanceof HTMLElement) focused.blur();
}

function onOwnInput() {
  isOwnChange = true;
  setTimeout(() => (isOwnChange = false));
}

addEventListener("click", onClick, true);
addEventListener("submit", (event) => (gesture = event), true);
addEventListener("mousedown", onMouseDown, true);
addEventListener("pointermove", () => tap && markUnderTap(), true); // the page may have scrolled
for (const type of ["click", "keydown", "input"]) addEventListener(type, onOwnInput, true);
