// What a scan found for one query, in words for the terminal and the page alike.
import type { Scan } from "../commands/scan.ts";
import { type BatchHit, isOpen } from "./batch.ts";
import { NOT_BY_MELODY } from "./sound.ts";
import { count, plural } from "./text.ts";
import { type Judged, pairFinding, selection } from "./words.ts";

export const NEAREST =
  "The nearest works are within chance: a search of this size finds their like in unrelated music.";

/** Recordings have a background of their own. */
export const backgroundsOf = (scans: readonly Scan[]): string =>
  [...new Set(scans.map(({ background }) => background))].join("; ");

/** What a page keeps of a scan, to word it again after each decision. */
export type ScanExtent = Pick<
  Scan,
  "level" | "selected" | "searched" | "tuneless" | "bySoundAlone"
>;

/** `best` is its `leadingHit`, and `work` that one's name. */
export function scanHeadline(
  { level, selected, bySoundAlone }: ScanExtent,
  query: string,
  best?: BatchHit & Judged,
  work?: string,
): string {
  const asked = selection(selected, query);
  if (!level) return `No work searched could be compared with ${asked}, so it has no level.`;
  if (!best && bySoundAlone) return `No recording searched shares sound with ${asked}.`;
  if (!best) return `Nothing searched resembles ${asked} more than chance explains.`;
  if (!isOpen(best)) return `Every hit of ${asked} has been cleared.`;
  const source = best.earlierFile ? "an earlier file at its path" : work!;
  return pairFinding(best, query, source, selected && { query: selected });
}

/** How many hits there are, and among what. `limit` names what sets `top`, for a reader who can change it. */
export function scanFinding(
  { level, searched, tuneless, bySoundAlone }: ScanExtent,
  hits: readonly BatchHit[],
  top: number,
  limit?: string,
): string {
  if (!level) return "";
  const found = hits.filter((hit) => hit.level !== "chance").length;
  const open = hits.filter(isOpen).length;
  const apart = tuneless ? ` and ${count(tuneless)} without a tune` : "";
  const among = `among ${plural(searched, "work")} searched${bySoundAlone ? " by sound" : apart}`;
  const unheard = bySoundAlone ? ` ${NOT_BY_MELODY}` : "";
  if (!found) return `Nothing beyond chance ${among}.${unheard} This clears nothing outside them.`;
  const counted = `${plural(found, "hit")}${open < found ? ` (${count(found - open)} cleared)` : ""} ${among}`;
  return open >= top
    ? `At least ${counted}; the list stops there${limit ? ` (${limit})` : ""}.${unheard}`
    : `${counted}.${unheard}`;
}
