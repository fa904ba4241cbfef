// Says how bars that were found from the notes differ from the file's, and so why.

import { countUpTo, median } from "../../base/arithmetic.ts";
import { EARLY, type Grid, writtenGrid } from "../grid.ts";
import type { Quarters } from "../notes.ts";
import type { Piece } from "../piece.ts";
import { declaredMeter } from "./trust.ts";

/** The median length of a bar, if there is a whole one. */
export const usualBar = (downbeats: ArrayLike<Quarters>): Quarters | undefined =>
  median(Array.from(downbeats, (time, i) => time - downbeats[i - 1]!).slice(1));

function quarters(length: Quarters): string {
  const shown = +length.toFixed(2);
  return `${shown} ${shown === 1 ? "quarter" : "quarters"}`;
}

/** Completes "moved because …". Nothing where the file or an annotation gave the bars. */
export function whyMoved(piece: Piece, { origin, pulse, downbeats }: Grid): string | undefined {
  if (origin !== "notes") return undefined;
  if (pulse)
    return "the notes do not follow the file's beat, as when they are played without a click";
  if (piece.meters.length && !declaredMeter(piece)) return "the file's meter only counts beats";
  const written = writtenGrid(piece).downbeats;
  const [ours, theirs] = [usualBar(downbeats), usualBar(written)];
  const whose = piece.meters.length ? "the file's" : "MIDI's default";
  if (ours && theirs && Math.abs(ours - theirs) > EARLY) {
    return `the accents come every ${quarters(ours)}, and ${whose} barlines every ${quarters(theirs)}`;
  }
  const shifts = Array.from(downbeats, (time) => {
    const after = time - written[Math.max(countUpTo(written, time) - 1, 0)]!;
    return theirs && after > theirs / 2 ? after - theirs : after;
  }).filter((shift) => Math.abs(shift) >= 0.005);
  const shift = median(shifts);
  if (shift === undefined) return undefined;
  const where = shifts.length < downbeats.length ? `in ${shifts.length} of the bars, ` : "";
  return `${where}the accents fall ${quarters(Math.abs(shift))} ${shift > 0 ? "after" : "before"} ${whose} barlines`;
}
