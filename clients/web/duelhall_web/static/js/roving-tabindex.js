// Keyboard navigation for a grid: it is one Tab stop, and the arrow keys move within it.

/** @param {HTMLElement[]} cells Row by row. @param {number} columns */
export function addRovingTabindex(cells, columns) {
  for (const [index, cell] of cells.entries()) {
    const column = index % columns;
    /** @type {Record<string, number>} */
    const steps = {
      ArrowLeft: column > 0 ? -1 : 0,
      ArrowRight: column < columns - 1 ? 1 : 0,
      ArrowUp: -columns,
      ArrowDown: columns,
    };
    cell.tabIndex = index ? -1 : 0;
    cell.addEventListener("focus", () => {
      for (const each of cells) each.tabIndex = each === cell ? 0 : -1;
    });
    cell.addEventListener("keydown", (event) => {
      if (!(event.key in steps)) return;
      event.preventDefault();
      cells[index + steps[event.key]]?.focus();
    });
  }
}
