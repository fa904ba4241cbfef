// Lays one recording's kept peaks over another's, and finds how far they agree.
import { countUpTo } from "../../base/arithmetic.ts";
import { closenessOf, type Sound } from "./sound.ts";
import { isLookedFor } from "./triples.ts";

/** A peak at a time goes to `offset + stretch × time` in the other recording, `semitones` higher. */
export interface Mapping {
  readonly offset: number;
  readonly stretch: number;
  readonly semitones: number;
}

/** The seconds `from` and `to` of the one recording agree with the other. */
export interface Overlay extends Mapping {
  readonly from: number;
  readonly to: number;
  /** The sum of its peaks' gains. */
  readonly gain: number;
}

export const mapped = ({ offset, stretch }: Mapping, time: number): number =>
  offset + stretch * time;

/** The same overlay, of the other recording on the one. */
export const reversed = (overlay: Overlay): Overlay => ({
  offset: -overlay.offset / overlay.stretch,
  stretch: 1 / overlay.stretch,
  semitones: -overlay.semitones,
  from: mapped(overlay, overlay.from),
  to: mapped(overlay, overlay.to),
  gain: overlay.gain,
});

/** The first of the kept peaks in some seconds, and the end of them. */
export const keptIn = ({ kept }: Sound, from: number, to: number): [first: number, end: number] => [
  countUpTo(kept.times, from - 1e-3),
  countUpTo(kept.times, to + 1e-3),
];

/** A peak gains its closeness, from 0 to 1, less this. An overlay ends where it has lost `DROP`. */
export const TOLL = 0.13;
const DROP = 5;

export const gainAt = ({ kept }: Sound, peak: number, other: Sound, mapping: Mapping): number =>
  other.closeness(mapped(mapping, kept.times[peak]!), kept.pitches[peak]! + mapping.semitones) -
  TOLL;

/** The kept peaks of an overlay's seconds that the other recording has too. */
export function agreeingIn(one: Sound, other: Sound, overlay: Omit<Overlay, "gain">): number[] {
  const { times, pitches } = one.kept;
  const [first, end] = keptIn(one, overlay.from, overlay.to);
  return Array.from({ length: end - first }, (_, k) => first + k).filter(
    (peak) => other.nearest(mapped(overlay, times[peak]!), pitches[peak]! + overlay.semitones) >= 0,
  );
}

/** `speed` is tempo and pitch together, as on a tape. `apart` is both, each by its own amount. */
export type Change = "none" | "speed" | "pitch" | "tempo" | "apart";

/** A pitch is measured to within this many semitones, and a tempo to within so many seconds at its end. */
export const PRECISION = { semitones: 0.04, seconds: 0.025 };

export function changeOf({ semitones, stretch, from, to }: Overlay): Change {
  // Tempos, too, in semitones.
  const faster = -12 * Math.log2(stretch);
  const doubt = 12 * Math.log2(1 + PRECISION.seconds / Math.max(to - from, 1));
  const [samePitch, sameTempo] = [
    Math.abs(semitones) < PRECISION.semitones,
    Math.abs(faster) < doubt + 0.01,
  ];
  if (samePitch && sameTempo) return "none";
  if (Math.abs(faster - semitones) < doubt + PRECISION.semitones) return "speed";
  if (samePitch) return "tempo";
  return sameTempo ? "pitch" : "apart";
}

/** Weighted sums over agreeing peaks, for the least-squares correction of a mapping. */
const [WEIGHT, TIME, TIME_SQUARED, LATE, TIME_BY_LATE, SHARP, SUMS] = [0, 1, 2, 3, 4, 5, 6];
const [running, total] = [new Float64Array(SUMS), new Float64Array(SUMS)];

/**
 * Walks from the peak `first` by `step`, for at most `reach` seconds from `centre`, and adds the sums
 * of the best run to `total`.
 */
function walk(
  one: Sound,
  other: Sound,
  mapping: Mapping,
  first: number,
  step: number,
  centre: number,
  reach: number,
) {
  const { times, pitches } = one.kept;
  let [gain, best, end] = [0, 0, centre];
  running.fill(0);
  for (let i = first; i >= 0 && i < times.length && gain > best - DROP; i += step) {
    const since = times[i]! - centre;
    if (Math.abs(since) > reach) return { gain: best, end, isOpen: true };
    const [time, pitch] = [mapped(mapping, times[i]!), pitches[i]! + mapping.semitones];
    const peak = other.nearest(time, pitch);
    gain -= TOLL;
    if (peak < 0) continue;
    const [late, sharp] = [other.all.times[peak]! - time, other.all.pitches[peak]! - pitch];
    const weight = closenessOf(late, sharp);
    running[WEIGHT]! += weight;
    running[TIME]! += weight * since;
    running[TIME_SQUARED]! += weight * since * since;
    running[LATE]! += weight * late;
    running[TIME_BY_LATE]! += weight * since * late;
    running[SHARP]! += weight * sharp;
    gain += weight;
    if (gain <= best) continue;
    best = gain;
    end = times[i]!;
    for (let k = 0; k < SUMS; k++) total[k]! += running[k]!;
    running.fill(0);
  }
  return { gain: best, end, isOpen: false };
}

/** The weight, in peaks × seconds², with which a mapping holds to its stretch. */
const INERTIA = 0.1;

/** From a mapping that holds near the second `centre`, as far as it holds when corrected on the way. */
function grow(one: Sound, other: Sound, mapping: Mapping, centre: number): Overlay {
  const first = countUpTo(one.kept.times, centre);
  for (let reach = 0.8, rounds = 1; ; reach *= 2, rounds++) {
    total.fill(0);
    const before = walk(one, other, mapping, first - 1, -1, centre, reach);
    const after = walk(one, other, mapping, first, 1, centre, reach);
    const weight = total[WEIGHT]! || 1;
    const [time, late] = [total[TIME]! / weight, total[LATE]! / weight];
    const slope =
      (total[TIME_BY_LATE]! - weight * time * late) /
      (total[TIME_SQUARED]! - weight * time * time + INERTIA);
    mapping = {
      offset: mapping.offset + late - slope * (centre + time),
      stretch: mapping.stretch + slope,
      semitones: mapping.semitones + total[SHARP]! / weight,
    };
    if (rounds > 2 && !before.isOpen && !after.isOpen)
      return { ...mapping, from: before.end, to: after.end, gain: before.gain + after.gain };
  }
}

/** So many kept peaks before and after a triple's first are tried, to see if it is more than chance. */
const TRIED = { before: 5, after: 19, agreeing: 3 };
/** Of a shape that a query has more often, as a loop or a beat does, an even spread is tried. */
const MOST_OF_A_SHAPE = 100;

/** The query's triples that have the shape of a source's: for each number of agreeing peaks, pairs of their indices. */
function hitsOf(query: Sound, source: Sound): number[][] {
  const { table } = query;
  const { shapes, peaks, spans } = source.triples;
  const { times, pitches } = source.kept;
  const hits = Array.from({ length: TRIED.before + TRIED.after + 1 }, (): number[] => []);
  for (let triple = 0; triple < shapes.length; triple++) {
    const [start, end] = [table.starts[shapes[triple]!]!, table.starts[shapes[triple]! + 1]!];
    const step = Math.ceil((end - start) / MOST_OF_A_SHAPE);
    const first = peaks[3 * triple]!;
    for (let entry = step > 1 ? start + (triple % step) : start; entry < end; entry += step) {
      const semitones = table.pitches[entry]! - pitches[first]!;
      const stretch = table.spans[entry]! / spans[triple]!;
      if (!isLookedFor(semitones, stretch)) continue;
      const offset = table.times[entry]! - stretch * times[first]!;
      const last = Math.min(first + TRIED.after, times.length - 1);
      let agreeing = 0;
      for (let i = Math.max(first - TRIED.before, 0); i <= last; i++) {
        if (i === first || i === peaks[3 * triple + 1] || i === peaks[3 * triple + 2]) continue;
        agreeing += query.isNear(offset + stretch * times[i]!, pitches[i]! + semitones);
      }
      if (agreeing >= TRIED.agreeing) hits[agreeing]!.push(triple, entry);
    }
  }
  return hits;
}

/** Seconds and semitones within which a hit lies on an overlay that has been grown. */
const ON = { time: 0.06, pitch: 0.25, beyond: 0.5 };

/** Up to `most` overlays of the source on the query, the greatest gain first. */
export function overlaysOf(query: Sound, source: Sound, most: number): Overlay[] {
  const { table } = query;
  const { peaks, spans } = source.triples;
  const overlays: Overlay[] = [];
  for (const hits of hitsOf(query, source).reverse()) {
    for (let k = 0; k < hits.length && overlays.length < most; k += 2) {
      const [triple, entry] = [hits[k]!, hits[k + 1]!];
      const time = source.kept.times[peaks[3 * triple]!]!;
      const semitones = table.pitches[entry]! - source.kept.pitches[peaks[3 * triple]!]!;
      const isKnown = overlays.some(
        (known) =>
          Math.abs(mapped(known, time) - table.times[entry]!) < ON.time &&
          Math.abs(known.semitones - semitones) < ON.pitch &&
          time > known.from - ON.beyond &&
          time < known.to + ON.beyond,
      );
      if (isKnown) continue;
      const stretch = table.spans[entry]! / spans[triple]!;
      const mapping = { offset: table.times[entry]! - stretch * time, stretch, semitones };
      overlays.push(grow(source, query, mapping, time + spans[triple]! / 2));
    }
  }
  return overlays.sort((a, b) => b.gain - a.gain);
}
