/** How much it takes to overrule a MIDI file's own bars. */
import { EARLY } from "../grid.ts";
import type { Notes, Quarters } from "../notes.ts";
import { barLength, lastOnset, type Meter, type Piece } from "../piece.ts";
import { chainOf } from "./chain.ts";

export interface Trust {
  /** In log odds: once for the piece, and for each of its downbeats. */
  readonly piece: number;
  readonly bar: number;
  /** What a downbeat pays in the middle of the file's bar, or just before its start: both are often accented. */
  readonly rival: number;
  /** The log odds to choose another length of bar. */
  readonly meter: number;
  /** Playing this far ahead of the file's beats, or behind them, is let be. */
  readonly slack: Quarters;
}

/** A meter such as 1/4 that only counts beats, or a bare tune that has none and starts at once. */
export const NO_TRUST: Trust = { piece: 1, bar: 0, rival: 0, meter: 0.5, slack: EARLY / 8 };
/** No meter, which in MIDI means 4/4. */
const IMPLIED: Trust = { piece: 6, bar: 0.4, rival: 1.2, meter: 1, slack: EARLY / 2 };
/** 4/4, which programs also write when they are told nothing. */
const COMMON: Trust = { piece: 10, bar: 0.7, rival: 1.2, meter: 1.5, slack: EARLY };
/** Another meter, so someone chose it; the music may still begin anywhere in the bar. */
const CHOSEN: Trust = { ...COMMON, meter: Infinity };

/** Singers push long notes an eighth ahead of the bar far more often than files begin an eighth out. */
const ANTICIPATION = 3;

const SHORTEST_BAR: Quarters = 1.5;

/** The meter that lasts longest, unless it only counts beats. */
export function declaredMeter(piece: Piece): Meter | undefined {
  const { meters } = piece;
  const end = lastOnset(piece);
  const spans = meters.map((meter, i) => Math.min(meters[i + 1]?.time ?? end, end) - meter.time);
  const longest = spans.reduce((most, span) => Math.max(most, span), -Infinity);
  const meter = meters[spans.lastIndexOf(longest)];
  return meter && barLength(meter) >= SHORTEST_BAR ? meter : undefined;
}

const isBareTune = ({ onset }: Notes) =>
  onset[0]! < EARLY && onset.every((time, i) => time !== onset[i - 1]);

export function trustIn(piece: Piece): Trust {
  const meter = declaredMeter(piece);
  if (meter) return barLength(meter) === 4 ? COMMON : CHOSEN;
  const { meters, parts } = piece;
  return meters.length || (parts.length === 1 && isBareTune(parts[0]!.notes)) ? NO_TRUST : IMPLIED;
}

/** Whether no other barring gains enough on the file's `own` downbeats. Lengths are in frames. */
export function stands(own: number[], odds: Float32Array, bar: number, trust: Trust): boolean {
  const favoured = odds.slice();
  let score = 0;
  for (const frame of own.filter((each) => each < odds.length)) {
    favoured[frame]! += trust.bar;
    score += favoured[frame]!;
    if (frame > 0) favoured[frame - 1]! -= ANTICIPATION * trust.rival;
    if (bar % 2 === 0 && frame + bar / 2 < odds.length) favoured[frame + bar / 2]! -= trust.rival;
  }
  return chainOf(favoured, bar, 1 + trust.piece / 8).score - score < trust.piece;
}
