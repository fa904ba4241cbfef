// What the user opens is an entry in the browser's history, so that Back closes it.
import { useLayoutEffect, useState } from "preact/hooks";

interface Entry {
  /** All that was opened on the way to this entry, and what this one opened itself. */
  readonly open?: readonly number[];
  readonly opened?: number;
}

const entry = (): Entry => history.state ?? {};

/** A new entry at another address, in which all stays open. */
export const goTo = (address: string): void =>
  history.pushState({ open: entry().open }, "", address);

/** Whether something is open, and what toggles it. */
export function useOpen(startsOpen: boolean): [open: boolean, toggle: () => void] {
  const [open, setOpen] = useState(startsOpen);
  const [id, setId] = useState<number>();
  useLayoutEffect(() => {
    if (id === undefined) return;
    const follow = () =>
      setOpen((was) => entry().opened === id || (was && !!entry().open?.includes(id)));
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, [id]);
  function toggle(): void {
    setOpen(!open);
    if (open) {
      if (id !== undefined && entry().opened === id) history.back();
      setId(undefined);
      return;
    }
    // Entries outlive a reload, so a counter would repeat their numbers.
    const opened = Math.random();
    setId(opened);
    history.pushState({ open: [...(entry().open ?? []), opened], opened }, "");
  }
  return [open, toggle];
}
