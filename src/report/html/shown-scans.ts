// A scan's page in a sentence and as tracks. The page works both out again after each decision.
import type { Unchecked } from "../../base/account.ts";
import { batchFinding, type Track, tracksOf } from "../batch.ts";
import { scanHeadline } from "../scan-words.ts";
import type { ShownHit, ShownScan } from "./model.ts";

export const shownTracks = (
  scans: readonly ShownScan[],
  unchecked: readonly Unchecked[],
): Track<ShownHit>[] =>
  tracksOf(
    scans.map((scan) => ({ ...scan, query: scan.query.tune.work })),
    unchecked,
  );

export function shownHeadline(scans: readonly ShownScan[], tracks: Track<ShownHit>[]): string {
  if (tracks.length > 1) return batchFinding(tracks);
  const [{ hit }, scan] = [tracks[0]!, scans[0]!];
  return scanHeadline(scan, `“${scan.query.tune.name}”`, hit, hit && `“${hit.tune.name}”`);
}
