// The keyboard: arrows within a board, and a game's own keys.

export function hearKeys(offer) {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("input, textarea, select, dialog")) return;
    if ((key === "Enter" || key === " ") && target.closest("button, a, summary")) return;
    if (moveFocus(target, key) || offer(key, event.repeat)) event.preventDefault();
  });
}

function moveFocus(target, key) {
  const columns = Number(target.parentElement?.dataset.columns);
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (!columns || !step) return false;
  const cells = [...target.parentElement.children];
  cells[cells.indexOf(target) + step]?.focus();
  return true;
}
