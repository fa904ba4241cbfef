// What music at large makes likely: the surprise of each note's interval and of its timing.
// Every note has one from the two steps before it. Where it ends a longer n-gram that many
// different songs hold, as in a folk cadence, that n-gram's smaller one counts.
import { scramble } from "../../base/random.ts";
import { decodeBase64 } from "../../base/wasm.ts";
import table from "./background.table.json" with { type: "json" };
import { leapTo, paceTo, type QuantisedLine } from "./quantise.ts";

/** The tables hold surprise in these units to a nat. */
export const SURPRISE_UNIT = 16;

/** How many earlier steps each kind of long n-gram has, the shortest first. */
export const CONTEXTS = { pitch: [4, 7], rhythm: [4, 7] };
export type Aspect = keyof typeof CONTEXTS;

/** A line as symbols: each note's interval (of 25) and change of pace (of 17), and its accent. */
export interface Symbols {
  readonly pitch: number[];
  readonly rhythm: number[];
  readonly accent: number[];
}

export const symbolsOf = (line: QuantisedLine): Symbols => ({
  pitch: line.pitch.map((_, i) => leapTo(line, i) + 12),
  rhythm: line.pitch.map((_, i) => paceTo(line, i) + 8),
  accent: line.accent,
});

/** An interval after the two before it, or a change of pace after one and the last note's accent. */
export const shortEntry = (
  { pitch, rhythm, accent }: Symbols,
  aspect: Aspect,
  i: number,
): number =>
  aspect === "pitch"
    ? (i > 1 ? pitch[i - 2]! : 12) * 625 + (i ? pitch[i - 1]! : 12) * 25 + pitch[i]!
    : (i ? accent[i - 1]! * 289 + rhythm[i - 1]! * 17 : 8 * 17) + rhythm[i]!;

/** The hash of the `steps` symbols before note `i`, which must be more than `steps`. */
export function contextHash(symbols: Symbols, aspect: Aspect, steps: number, i: number): number {
  const codes = aspect === "pitch" ? symbols.pitch : symbols.rhythm;
  let hash = aspect === "pitch" ? steps : 16 + 8 * symbols.accent[i - 1]! + steps;
  for (let k = i - steps; k < i; k++) hash = Math.imul(hash + 1, 0x9e3779b1) ^ codes[k]!;
  return hash;
}

export const ngramHash = (context: number, symbol: number): number =>
  scramble(Math.imul(context + 1, 0x9e3779b1) ^ symbol) >>> 0;

/** A slot of the n-grams' table is two bytes of the hash, never both 0, and the surprise. */
export const SLOT = 3;
export const checkOf = (hash: number): number => hash >>> 16 || 1;

/** Where an n-gram stands in an open hash table, or the empty slot where it would. */
export function slotOf(slots: Uint8Array, hash: number): number {
  const check = checkOf(hash);
  const mask = (slots.length / SLOT - 1) | 0;
  for (let slot = Math.imul(hash, 0x9e3779b1) >>> 12; ; slot++) {
    const at = (slot & mask) * SLOT;
    const held = slots[at]! | (slots[at + 1]! << 8);
    if (held === check || held === 0) return at;
  }
}

type Table = keyof typeof table;
const decoded: Partial<Record<Table, Uint8Array>> = {};

function tableOf(name: Table): Uint8Array {
  decoded[name] ??= decodeBase64(table[name]);
  return decoded[name];
}

/** Moves in a bass figure. Repeated notes count as one, and rhythm plays no part. */
export const BASS_FIGURE_MOVES = 4;

/** The hash of the figure that ends with move `i` of some intervals. */
export const bassFigureHash = (moves: readonly number[], i: number): number =>
  moves.slice(i + 1 - BASS_FIGURE_MOVES, i + 1).reduce((hash, move) => ngramHash(hash, move), 0);

/** How many songs' basses hold a figure, up to 255; 0 if fewer than five do. */
export const songsWithBassFigure = (hash: number): number =>
  tableOf("basses")[slotOf(tableOf("basses"), hash) + 2]!;

/** In nats, for each note. */
export function surprisesOf(symbols: Symbols, aspect: Aspect): number[] {
  const [ngrams, short] = [tableOf("ngrams"), tableOf(aspect)];
  const [codes, contexts] = [symbols[aspect], CONTEXTS[aspect]];
  const surprises: number[] = [];
  for (let i = 0; i < codes.length; i++) {
    let units = short[shortEntry(symbols, aspect, i)]!;
    for (let k = 0; k < contexts.length && i > contexts[k]!; k++) {
      const hash = ngramHash(contextHash(symbols, aspect, contexts[k]!, i), codes[i]!);
      const at = slotOf(ngrams, hash | 0);
      if (ngrams[at]! | ngrams[at + 1]!) units = ngrams[at + 2]!;
    }
    surprises.push(units / SURPRISE_UNIT);
  }
  return surprises;
}
