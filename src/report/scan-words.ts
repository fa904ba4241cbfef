// What a scan found for one query, in words for the terminal and the page alike.
import type { Hit, Scan } from "../commands/scan.ts";
import { isOpen } from "./batch.ts";
import { count, plural } from "./text.ts";
import { pairFinding, selection } from "./words.ts";

export const NEAREST =
  "The nearest works are within chance: a search of this size finds their like in unrelated music.";

/** `best` is its `leadingHit`, and `work` that one's name. */
export function scanHeadline(
  { level, selected }: Scan,
  query: string,
  best?: Hit,
  work?: string,
): string {
  const asked = selection(selected, query);
  if (!level) return `No work searched could be compared with ${asked}, so it has no level.`;
  if (!best) return `Nothing searched resembles ${asked} more than chance explains.`;
  if (!isOpen(best)) return `Every hit of ${asked} has been cleared.`;
  const source = best.earlierFile ? "an earlier file at its path" : work!;
  return pairFinding(best, query, source, selected && { query: selected });
}

/** How many hits there are, and among what. `limit` names what sets `top`, for a reader who can change it. */
export function scanFinding(
  { level, hits, searched, tuneless }: Scan,
  top: number,
  limit?: string,
): string {
  if (!level) return "";
  const found = hits.filter((hit) => hit.level !== "chance").length;
  const open = hits.filter(isOpen).length;
  const apart = tuneless ? ` and ${count(tuneless)} without a tune` : "";
  const among = `among ${plural(searched, "work")} searched${apart}`;
  if (!found) return `Nothing beyond chance ${among}. This clears nothing outside them.`;
  const counted = `${plural(found, "hit")}${open < found ? ` (${count(found - open)} cleared)` : ""} ${among}`;
  return open === top
    ? `At least ${counted}; the list stops there${limit ? ` (${limit})` : ""}.`
    : `${counted}.`;
}
