// A song's chords: those that its file writes out, or else those that its arrangement suggests.
import { barAt, EARLY } from "../grid.ts";
import { estimateKey } from "../key.ts";
import type { Quarters } from "../notes.ts";
import { type ChordSymbol, lastOnset, pitchedParts } from "../piece.ts";
import type { Song } from "../song.ts";
import { estimateChords } from "./estimate.ts";
import { type Triad, tonesOf, triadCode, triadOf, triadSymbol } from "./symbols.ts";

/** Chords are estimated where so many notes sound at once on average. A lone tune implies too many. */
const LEAST_VOICES = 1.5;
/** Bars on each side that help to settle the chords of a stretch. */
const CONTEXT_BARS = 4;

function isAccompanied({ piece }: Song, from: Quarters, to: Quarters): boolean {
  let sounding = 0;
  for (const { notes } of pitchedParts(piece)) {
    const { onset, duration } = notes;
    for (let i = 0; i < notes.length && onset[i]! < to; i++)
      sounding += Math.max(Math.min(onset[i]! + duration[i]!, to) - Math.max(onset[i]!, from), 0);
  }
  return sounding >= LEAST_VOICES * (to - from);
}

function estimatedSymbols(song: Song, from: Quarters, to: Quarters): ChordSymbol[] {
  if (!(to > from && isAccompanied(song, from, to))) return [];
  const [first, last] = [barAt(song.grid, from) - 1, barAt(song.grid, to) - 1];
  const changes = estimateChords(song, first - CONTEXT_BARS, last + CONTEXT_BARS);
  const triads = changes.map(
    ({ chord }): Triad => ({ root: chord % 12, quality: chord < 12 ? "major" : "minor" }),
  );
  const key = estimateKey(tonesOf(triads));
  return changes.map(({ time }, i) => ({ time, symbol: triadSymbol(triads[i]!, key) }));
}

/** The chords in force from one time to another, or throughout. The first may have begun earlier. */
export function chordsIn(song: Song, from = 0, to?: Quarters): ChordSymbol[] {
  const { piece } = song;
  const all = piece.chords ?? estimatedSymbols(song, from, to ?? lastOnset(piece));
  const first = Math.max(
    all.findLastIndex(({ time }) => time <= from + EARLY),
    0,
  );
  return all
    .slice(first)
    .filter(({ time }) => time < (to ?? Infinity) - EARLY)
    .filter(({ symbol }, i, some) => symbol !== some[i - 1]?.symbol);
}

/** The chords at which the triad changes. */
export const changesIn = (chords: readonly ChordSymbol[]): ChordSymbol[] =>
  chords
    .filter(({ symbol }) => triadOf(symbol))
    .filter(
      ({ symbol }, i, all) =>
        !i || triadCode(triadOf(symbol)!) !== triadCode(triadOf(all[i - 1]!.symbol)!),
    );

/** A number for each step from one change to the next, the same in every key. */
export function stepsOf(changes: readonly Pick<ChordSymbol, "symbol">[]): number[] {
  const triads = changes.map(({ symbol }) => triadOf(symbol)!);
  return triads
    .slice(1)
    .map(
      (triad, i) =>
        48 * triadCode(triads[i]!, -triads[i]!.root) + triadCode(triad, -triads[i]!.root),
    );
}

/** From −5 to 6: the first chord minus the second. */
export const rootsApart = (a: string, b: string): number =>
  ((triadOf(a)!.root - triadOf(b)!.root + 17) % 12) - 5;
