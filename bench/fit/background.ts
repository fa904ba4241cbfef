// Counts the background's intervals and rhythms: npx tsx bench/fit/background.ts DATA_FOLDER

import { writeFileSync } from "node:fs";
import {
  type Aspect,
  BASS_FIGURE_MOVES,
  bassFigureHash,
  CONTEXTS,
  checkOf,
  contextHash,
  ngramHash,
  SLOT,
  SURPRISE_UNIT,
  type Symbols,
  shortEntry,
  slotOf,
  symbolsOf,
} from "../../src/match/prepare/background.ts";
import { quantise } from "../../src/match/prepare/quantise.ts";
import { realSongs, type SetName } from "../support/world.ts";

/** What a note of each set counts, so that the largest sets do not speak for all music. A bass counts 1. */
const WEIGHTS: Partial<Record<SetName, number>> = {
  pop: 1,
  vocals: 2,
  sheets: 2,
  rwc: 1,
  bands: 0.5,
  web: 0.3,
  dances: 0.5,
  folk: 0.3,
};
/** No n-gram is kept that fewer different songs hold, so that no melody can be read from the table. */
const LEAST_SONGS = 5;
const SLOTS = 2 ** 16;
const FILLED = 0.7;
/** Notes' worth by which a context's counts are drawn towards those of the shorter one. */
const PRIOR = 12;
const SYMBOLS = { pitch: 25, rhythm: 17 };

interface Counted {
  readonly symbols: Symbols;
  readonly weight: number;
  readonly family: string;
  /** Notes that end a figure which is new in their family, so that a chorus counts as a verse does. */
  readonly notes: number[];
}

// Stock basses are rare in any one half of the bands, so all their accompanying lines are counted.
const songs = (await realSongs(process.argv[2]!)).filter(
  ({ split, set }) => split === "fit" || set === "web" || set === "bands",
);
songs.sort((a, b) => a.family.localeCompare(b.family));
let seen = new Set<number>();
const lines = songs.flatMap(({ melody, grid, set, family, split }, n): Counted[] => {
  if (family !== songs[n - 1]?.family) seen = new Set();
  return melody.lines.slice(split === "fit" ? 0 : 1).map(({ notes, role }) => {
    const symbols = symbolsOf(quantise(notes, grid));
    const isNew = (i: number) =>
      i >= 3 &&
      seen.size <
        seen.add(ngramHash(contextHash(symbols, "pitch", Math.min(i, 7), i), symbols.pitch[i]!))
          .size;
    return {
      symbols,
      weight: role === "bass" ? 1 : WEIGHTS[set]!,
      family,
      notes: [...symbols.pitch.keys()].filter(isNew),
    };
  });
});

/** The chance of each symbol after its short context, drawn towards that after a shorter one. */
function shortChances(aspect: Aspect, size: number): Float64Array {
  const symbols = SYMBOLS[aspect];
  const counts = new Float64Array(size);
  for (const line of lines)
    for (const i of line.notes) counts[shortEntry(line.symbols, aspect, i)]! += line.weight;
  const folded = (length: number) => {
    const sums = new Float64Array(length);
    for (const [entry, value] of counts.entries()) sums[entry % length]! += value;
    return sums;
  };
  let chances: Float64Array = Float64Array.of(1 / symbols);
  for (const level of [folded(symbols), folded(symbols ** 2), counts]) {
    const below = chances;
    chances = level.map((value, entry) => {
      const start = entry - (entry % symbols);
      const total = level.subarray(start, start + symbols).reduce((a, b) => a + b);
      return (value + PRIOR * below[entry % below.length]!) / (total + PRIOR);
    });
  }
  return chances;
}

interface Ngram {
  readonly context: number;
  /** The chance that the next shorter context gives it. */
  readonly below: number;
  count: number;
  songs: number;
  family: string;
}

/** The long n-grams that many songs hold, each with its chance and the nats that keeping it saves. */
function longNgrams(aspect: Aspect, short: Float64Array) {
  const kept = new Map<number, { chance: number; saving: number }>();
  for (const steps of CONTEXTS[aspect]) {
    const totals = new Map<number, number>();
    const ngrams = new Map<number, Ngram>();
    for (const { symbols, weight, family, notes } of lines) {
      for (const i of notes.filter((note) => note > steps)) {
        const hashAt = (length: number) =>
          ngramHash(contextHash(symbols, aspect, length, i), symbols[aspect][i]!);
        const context = contextHash(symbols, aspect, steps, i);
        totals.set(context, (totals.get(context) ?? 0) + weight);
        const below =
          kept.get(hashAt(CONTEXTS[aspect][0]!))?.chance ?? short[shortEntry(symbols, aspect, i)]!;
        const ngram = ngrams.get(hashAt(steps)) ?? {
          context,
          below,
          count: 0,
          songs: 0,
          family: "",
        };
        ngram.count += weight;
        ngram.songs += +(ngram.family !== family);
        ngram.family = family;
        ngrams.set(hashAt(steps), ngram);
      }
    }
    for (const [hash, { context, below, count, songs }] of ngrams) {
      if (songs < LEAST_SONGS) continue;
      // One song's share is left out, as it would be for a song that was not counted.
      const own = count / songs;
      const prior = PRIOR / 4;
      const chance = (count - own + prior * below) / (totals.get(context)! - own + prior);
      kept.set(hash, { chance, saving: count * Math.abs(Math.log(chance / below)) });
    }
  }
  return [...kept];
}

const toUnits = (chance: number) => Math.min(127, Math.round(-Math.log(chance) * SURPRISE_UNIT));
const short = {
  pitch: shortChances("pitch", 25 ** 3),
  rhythm: shortChances("rhythm", 4 * 17 ** 2),
};
const candidates = [...longNgrams("pitch", short.pitch), ...longNgrams("rhythm", short.rhythm)];
const worthiest = candidates.sort((a, b) => b[1].saving - a[1].saving).slice(0, FILLED * SLOTS);

function hashTable(entries: (readonly [hash: number, value: number])[]): Uint8Array {
  const slots = new Uint8Array(SLOT * 2 ** Math.ceil(Math.log2(entries.length / FILLED)));
  for (const [hash, value] of entries)
    slots.set([checkOf(hash) & 255, checkOf(hash) >> 8, value], slotOf(slots, hash));
  return slots;
}

/** For each figure of a bass line, the songs that hold it. */
const holders = new Map<number, Set<string>>();
for (const { melody, family } of songs) {
  for (const { notes } of melody.lines.filter(({ role }) => role === "bass")) {
    const moves = Array.from(
      notes.pitch,
      (pitch, i) => pitch - (notes.pitch[i - 1] ?? pitch),
    ).filter(Boolean);
    for (let i = BASS_FIGURE_MOVES - 1; i < moves.length; i++) {
      const hash = bassFigureHash(moves, i);
      holders.set(hash, (holders.get(hash) ?? new Set()).add(family));
    }
  }
}
const bassFigures = [...holders].filter(([, { size }]) => size >= LEAST_SONGS);

const base64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");
const table = {
  pitch: base64(Uint8Array.from(short.pitch, toUnits)),
  rhythm: base64(Uint8Array.from(short.rhythm, toUnits)),
  ngrams: base64(hashTable(worthiest.map(([hash, { chance }]) => [hash, toUnits(chance)]))),
  basses: base64(hashTable(bassFigures.map(([hash, { size }]) => [hash, Math.min(size, 255)]))),
};
writeFileSync(
  new URL("../../src/match/prepare/background.table.json", import.meta.url),
  `${JSON.stringify(table)}\n`,
);
console.log(
  `Counted ${lines.length} lines of ${songs.length} works; ${candidates.length} n-grams are common.`,
);
