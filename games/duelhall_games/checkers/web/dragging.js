// Drags a piece with a mouse or a finger. A press that hardly moves stays a click.

const DRAG_THRESHOLD_PX = 8;

/**
 * @param {HTMLElement} grid
 * @param {(square: string) => HTMLElement | undefined} startDrag Returns the piece, if it may be dragged.
 * @param {(square: string) => void} drop Gets "" for anywhere but a dark square.
 */
export function allowDragging(grid, startDrag, drop) {
  /** @param {PointerEvent} event */
  const squareUnder = ({ clientX, clientY }) =>
    document.elementFromPoint(clientX, clientY)?.getAttribute("data-square") ?? "";

  grid.addEventListener("pointerdown", (down) => {
    if (down.button || !down.isPrimary) return;
    const from = squareUnder(down);
    const listeners = new AbortController();
    /** @type {HTMLElement | undefined} */
    let piece;

    /** @param {PointerEvent} event */
    function onMove({ clientX, clientY }) {
      if (!piece) {
        if (Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_THRESHOLD_PX) return;
        if (!(piece = startDrag(from))) return listeners.abort();
        piece.classList.add("lifted");
        // The click that ends a drag then goes to the grid, and not to a square.
        grid.setPointerCapture(down.pointerId);
      }
      const { left, top } = /** @type {Element} */ (piece.parentElement).getBoundingClientRect();
      piece.style.translate = `calc(${clientX - left}px - 50%) calc(${clientY - top}px - 50%)`;
    }

    /** @param {PointerEvent} event */
    function release(event) {
      listeners.abort();
      if (piece) drop(event.type === "pointerup" ? squareUnder(event) : "");
    }

    addEventListener("pointermove", onMove, { signal: listeners.signal });
    addEventListener("pointerup", release, { signal: listeners.signal });
    addEventListener("pointercancel", release, { signal: listeners.signal });
  });
}
