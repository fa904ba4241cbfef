import { useLayoutEffect } from "preact/hooks";
import { dropped, type Handed } from "./files.ts";

/** Takes files that are dropped anywhere in the window. `field` is that of the box beneath them. */
export function useDrops(onDrop: (handed: Promise<Handed[]>, field?: string) => void): void {
  useLayoutEffect(() => {
    const light = (element?: Element) => {
      document.querySelector("[data-over]")?.removeAttribute("data-over");
      element?.setAttribute("data-over", "");
    };
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const box =
        event.target instanceof Element ? event.target.closest<HTMLElement>("[data-field]") : null;
      light(event.type === "dragover" ? (box ?? document.documentElement) : undefined);
      if (event.type === "drop") onDrop(dropped(event.dataTransfer), box?.dataset.field);
    };
    const types = ["dragenter", "dragover", "dragleave", "drop"] as const;
    for (const type of types) addEventListener(type, listener);
    return () => {
      for (const type of types) removeEventListener(type, listener);
    };
  }, [onDrop]);
}
