// Handles key presses: arrows move the focus within a board, and the screen gets the rest.

/** @param {(key: string, isRepeat: boolean) => boolean} onKey */
export function listenForKeys(onKey) {
  document.addEventListener("keydown", (event) => {
    const { key, target, repeat } = event;
    if (!(target instanceof Element)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && repeat && !target.closest("textarea, [data-repeats]")) {
      return event.preventDefault(); // a held key presses a button, or sends a form, once
    }
    if (target.closest("input, textarea, select, dialog")) return;
    if ((key === "Enter" || key === " ") && target.closest("button, a, summary")) return;
    const isCapital = key.length === 1 && key !== key.toLowerCase();
    const isUsed = moveFocus(target, key) || onKey(key, repeat) ||
      (isCapital && onKey(key.toLowerCase(), repeat));
    if (isUsed) event.preventDefault();
  });
}

/**
 * @param {Element} target
 * @param {string} key
 */
function moveFocus(target, key) {
  const columns = Number(target.parentElement?.dataset.columns);
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (!columns || !step) return false;
  const cells = [...target.parentElement.children];
  const next = cells[cells.indexOf(target) + step];
  if (next instanceof HTMLElement) next.focus();
  return true;
}
