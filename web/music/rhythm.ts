// Played notes as note values that can be written: rounded, split at beats and tied.
import type { Layer, Mark } from "./layers.ts";

/** Steps to a quarter note: enough for thirty-seconds and triplets. */
export const STEPS = 24;

export interface Written {
  /** Absent for a rest. */
  readonly mark?: Mark;
  /** In steps, as it sounds. */
  readonly length: number;
  readonly onBeat: boolean;
  /** It carries on the note before, or is carried on by the next. */
  readonly continued: boolean;
  readonly tied: boolean;
  /** The number of the beat, if that is a triplet. */
  readonly triplet?: number;
}

export interface WrittenBar {
  /** In steps. */
  readonly length: number;
  readonly beat: number;
  readonly notes: Written[];
}

interface Beat {
  /** In steps, and in the song's own time. */
  readonly start: number;
  readonly length: number;
  readonly from: number;
  readonly to: number;
  readonly bar: WrittenBar;
  step: number;
}

/** Steps between the places in a beat, and how much better than sixteenths each must fit. */
const DIVISIONS = [
  { step: 6, cost: 0 },
  { step: 8, cost: 0.6 },
  { step: 3, cost: 3.1 },
  { step: 4, cost: 3.2 },
];
const COLLISION_COST = 100;
const VALUES = [144, 96, 72, 48, 36, 24, 18, 12, 9, 6, 3];
/** In a performance a shorter silence is articulation, and is written as part of the note before. */
const SHORTEST_REST = { played: 0.7 * STEPS, afterLongNote: 0.45 * STEPS, written: 2 };

const isTriplet = (step: number) => step % 3 !== 0;

function beatsOf({ bars, tune }: Layer): Beat[] {
  let start = 0;
  return bars.flatMap(({ own }) => {
    const length = (STEPS / 2) * Math.max(1, Math.round(2 * (own.to - own.from)));
    const beat = tune.compound && length % (1.5 * STEPS) === 0 ? 1.5 * STEPS : STEPS;
    const bar = { length, beat, notes: [] };
    const timeAt = (step: number) => own.from + ((own.to - own.from) * step) / length;
    const beats = Array.from({ length: Math.ceil(length / beat) }, (_, i) => {
      const end = Math.min((i + 1) * beat, length);
      const span = { from: timeAt(i * beat), to: timeAt(end) };
      return { start: start + i * beat, length: end - i * beat, ...span, bar, step: 6 };
    });
    start += length;
    return beats;
  });
}

function stepAt(beats: readonly Beat[], time: number): number {
  const { start, length, from, to } = beats.findLast((beat) => beat.from <= time) ?? beats[0]!;
  return Math.max(0, start + (length * (time - from)) / (to - from));
}

const rounded = (place: number, { start }: Beat, step: number) =>
  start + step * Math.round((place - start) / step);

/** In steps: how far a player may be ahead of the beat or behind it throughout. */
const LAGS = Array.from({ length: 17 }, (_, i) => (i - 8) / 2);
const FEWEST_FOR_A_LAG = 6;

/** The steady lag of a line that was played off the beat. Written out, it would bury the rhythm. */
function lagOf(places: readonly number[]): number {
  const away = (place: number, step: number) => Math.abs(place - step * Math.round(place / step));
  const mean = (of: (place: number) => number) =>
    places.reduce((sum, place) => sum + of(place), 0) / places.length;
  const asPlayed = mean((place) => Math.min(away(place, 6), away(place, 8)));
  if (places.length < FEWEST_FOR_A_LAG || asPlayed < 0.6) return 0;
  const misfit = (lag: number) => mean((place) => away(place - lag, 6) + away(place - lag, 12) / 4);
  return LAGS.reduce((best, lag) => (misfit(lag) < misfit(best) ? lag : best), 0);
}

/** Gives each beat the simplest division that keeps its notes apart, and rounds them to it. */
function roundOnsets(beats: readonly Beat[], places: readonly number[]): number[] {
  const onsets: number[] = [];
  for (const beat of beats) {
    const end = beat === beats.at(-1) ? Infinity : beat.start + beat.length - 1.5;
    const held = places.slice(onsets.length).filter((place) => place < end);
    const misfit = ({ step, cost }: (typeof DIVISIONS)[number]) =>
      held.reduce((sum, place, i) => {
        const at = rounded(place, beat, step);
        const before = i ? rounded(held[i - 1]!, beat, step) : onsets.at(-1);
        return sum + Math.abs(at - place) + cost + (at === before ? COLLISION_COST : 0);
      }, 0);
    beat.step = DIVISIONS.filter(({ step }) => beat.length === STEPS || !isTriplet(step)).reduce(
      (best, each) => (misfit(each) < misfit(best) ? each : best),
    ).step;
    onsets.push(...held.map((place) => rounded(place, beat, beat.step)));
  }
  return onsets;
}

/** The longest value that can be written from `at` without hiding a beat. */
function valueAt(beats: readonly Beat[], index: number, at: number, until: number): number {
  const beat = beats[index]!;
  const inBeat = Math.min(until, beat.start + beat.length) - at;
  if (isTriplet(beat.step)) return [16, 12, 8, 4].find((value) => value <= inBeat)!;
  if (at > beat.start) return VALUES.find((value) => value <= inBeat)!;
  const wall = beats.slice(index).find(({ bar, step }) => bar !== beat.bar || isTriplet(step));
  const room = Math.min(until, wall?.start ?? Infinity) - at;
  const compound = beat.length > STEPS;
  return VALUES.find(
    (value) => value <= room && (!compound || value < beat.length || value % beat.length === 0),
  )!;
}

export function writtenBars(layer: Layer): WrittenBar[] {
  const beats = beatsOf(layer);
  if (!beats.length) return [];
  const total = beats.at(-1)!.start + beats.at(-1)!.length;
  const indexAt = (at: number) => beats.findLastIndex(({ start }) => start <= at);
  const places = layer.marks.map(({ own }) => stepAt(beats, own.time));
  const lag = lagOf(places);
  const onsets = roundOnsets(
    beats,
    places.map((place) => Math.max(place - lag, 0)),
  );

  function write(from: number, until: number, mark?: Mark): void {
    for (let at = from; at < until; ) {
      const index = indexAt(at);
      const { bar, start, step } = beats[index]!;
      const length = valueAt(beats, index, at, until);
      bar.notes.push({
        mark,
        length,
        onBeat: at === start,
        continued: at > from,
        tied: Boolean(mark) && at + length < until,
        triplet: isTriplet(step) ? index : undefined,
      });
      at += length;
    }
  }

  write(0, Math.min(onsets[0] ?? total, total));
  for (const [i, mark] of layer.marks.entries()) {
    const onset = Math.min(onsets[i]!, total);
    const next = Math.min(onsets[i + 1] ?? total, total);
    const released = Math.max(stepAt(beats, mark.own.time + mark.own.length) - lag, 0);
    const beat = beats[indexAt(released)]!;
    const { written } = layer.tune;
    const unit = written ? beat.step : isTriplet(beat.step) ? beat.length : STEPS / 2;
    const isLong = released - onset >= SHORTEST_REST.played;
    const shortest = SHORTEST_REST[written ? "written" : isLong ? "afterLongNote" : "played"];
    const rest = beat.start + unit * Math.ceil((released - 1.5 - beat.start) / unit);
    const end = next - released > shortest && rest > onset ? Math.min(rest, next) : next;
    write(onset, end, mark);
    write(end, next);
  }
  return [...new Set(beats.map(({ bar }) => bar))];
}
