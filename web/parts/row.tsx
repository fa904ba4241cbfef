import type { ComponentChildren } from "preact";
import { useOpen } from "./history.ts";
import { usePrinting } from "./hooks.ts";

interface Props {
  readonly kind: string;
  readonly rank: number;
  readonly cells: ComponentChildren;
  readonly startsOpen: boolean;
  /** It is open on paper, whatever it is on the screen. */
  readonly isPrinted?: boolean;
  /** Mounted only while the row is open. */
  readonly children: ComponentChildren;
}

/** An item of a ranked list, which opens to show its evidence. */
export function Row({ kind, rank, cells, startsOpen, isPrinted, children }: Props) {
  const [opened, toggle] = useOpen(startsOpen);
  const open = (usePrinting() && isPrinted) || opened;
  return (
    <li class={open ? "open" : ""}>
      <button type="button" class={`row ${kind}`} aria-expanded={open} onClick={toggle}>
        <span class="rank">{rank}</span>
        {cells}
      </button>
      {open && <div class="opened">{children}</div>}
    </li>
  );
}
