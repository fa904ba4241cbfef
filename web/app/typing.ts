// A field stays where it is while it is typed in, whatever becomes of the result.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Inputs } from "./tasks.ts";

export const isTyping = (): boolean =>
  !!document.activeElement?.matches('textarea, input:not([type="checkbox"], [type="file"])');

/** In pixels: three lines of text. */
const LEAST_ROOM = 88;

/**
 * What a desk takes to hold its form still. On a phone a finding or an error stands above the form.
 * From the first keystroke it goes below, and is echoed in a room of fixed height, until the inputs
 * are changed in another way.
 */
export function useSteadyForm(inputs: Inputs) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isTyping()) return;
    delete ref.current!.dataset.typing;
    ref.current!.removeAttribute("style");
  }, [inputs]);
  function onInputCapture({ target }: Event): void {
    if (!isTyping()) return;
    const [desk, field] = [ref.current!, target as Element];
    const { top } = field.getBoundingClientRect();
    const moved = () => field.getBoundingClientRect().top - top;
    if (field.closest(".form") && !("typing" in desk.dataset)) {
      desk.dataset.typing = "";
      desk.style.setProperty("--room", `${Math.max(-moved(), LEAST_ROOM)}px`);
    }
    // A page that got shorter would scroll by itself.
    desk.style.minHeight = `${innerHeight - desk.getBoundingClientRect().top + moved()}px`;
    scrollBy(0, moved());
  }
  return { ref, onInputCapture };
}
