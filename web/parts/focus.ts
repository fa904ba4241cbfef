// A button that goes when it is used would drop the keyboard's focus to the top of the page.

/** Not fields of one line, for which a phone would raise its keyboard. */
const controlsIn = (area: Element) =>
  [...area.querySelectorAll<HTMLElement>("button:enabled, textarea, summary")].filter(
    (control) => control.offsetParent,
  );

/** Each element around this one, the nearest first, with how many controls come before it there. */
function placesOf(element: Element): { area: HTMLElement; rank: number }[] {
  const places = [];
  for (let area = element.parentElement; area; area = area.parentElement) {
    const before = controlsIn(area).filter(
      (control) => control.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    places.push({ area, rank: before.length });
    if (area.matches("section, .desk, main")) break;
  }
  return places;
}

/** When the focused control is removed, the one that stands in its place takes the focus. */
export function keepFocusIn(root: HTMLElement): void {
  let focused: Element | null = null;
  let places: ReturnType<typeof placesOf> = [];
  const note = () => {
    focused = document.activeElement;
    places = focused && root.contains(focused) ? placesOf(focused) : [];
  };
  addEventListener("focusin", note);
  addEventListener("click", note, { capture: true });
  new MutationObserver(() => {
    if (focused?.isConnected || document.activeElement !== document.body) return;
    for (const { area, rank } of places.filter(({ area }) => area.isConnected)) {
      const controls = controlsIn(area);
      const heir = controls[Math.min(rank, controls.length - 1)];
      // A key that is pressed twice must not remove what it has just made.
      if (heir && !heir.matches(".removes")) return heir.focus({ preventScroll: true });
      if (area.hasAttribute("tabindex")) return area.focus({ preventScroll: true });
    }
  }).observe(root, { childList: true, subtree: true });
}
