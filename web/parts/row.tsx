import type { ComponentChildren } from "preact";
import { useOpen } from "./history.ts";

interface Props {
  readonly kind: string;
  readonly rank: number;
  readonly cells: ComponentChildren;
  readonly startsOpen: boolean;
  /** Mounted only while the row is open. */
  readonly children: ComponentChildren;
}

/** An item of a ranked list, which opens to show its evidence. */
export function Row({ kind, rank, cells, startsOpen, children }: Props) {
  const [open, toggle] = useOpen(startsOpen);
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
