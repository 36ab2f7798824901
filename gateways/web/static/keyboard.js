// Handles key presses: arrows move the focus within a board, and the screen gets the rest.

export function listenForKeys(onKey) {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("input, textarea, select, dialog")) return;
    if ((key === "Enter" || key === " ") && target.closest("button, a, summary")) return;
    if (moveFocus(target, key) || onKey(key, event.repeat)) event.preventDefault();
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
