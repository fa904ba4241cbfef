// Copied passages: consecutive notes of one layer that stand in a layer of another song, at one shift.
import { firstPlaces } from "../../base/ngrams.ts";
import type { Query } from "../method.ts";
import { type Followed, follow } from "./follow.ts";
import { type Layer, layersIn, worthOfNotes } from "./layered.ts";
import { type Variety, varietyOf } from "./variety.ts";

/** A seed that a layer repeats is followed from its first few places only. */
const MOST_PLACES = 3;
/** Seeds count together when their diagonals lie in one band of 2 to this power notes. */
const BAND_BITS = 4;
/** A band is followed when it has so many seeds. */
const LEAST_SEEDS = 7;

export class Layered {
  readonly song: Query;
  readonly layers: Layer[];
  /** Of its longest layer. */
  readonly notes: number;
  /** Three numbers for each seed that is followed: its hash, its layer and its place there. */
  readonly seeds: number[] = [];
  #table?: { heads: Int32Array; earlier: Int32Array };

  constructor(song: Query) {
    this.song = song;
    this.layers = layersIn(song);
    this.notes = Math.max(0, ...this.layers.map(({ pitch }) => pitch.length));
    for (const [layer, { seeds }] of this.layers.entries()) {
      const [first, times] = [firstPlaces(seeds), new Int32Array(seeds.length)];
      for (let at = 0; at < seeds.length; at++)
        if (times[first[at]!]!++ < MOST_PLACES) this.seeds.push(seeds[at]! >>> 2, layer, at);
    }
  }

  /** Calls `visit` with the offsets in both songs' `seeds` of each that they share. */
  eachShared(other: Layered, visit: (ours: number, theirs: number) => void): void {
    const { seeds } = this;
    const mask = (2 << Math.ceil(Math.log2(seeds.length / 3 + 1))) - 1;
    if (!this.#table) {
      const [heads, earlier] = [
        new Int32Array(mask + 1).fill(-1),
        new Int32Array(seeds.length / 3),
      ];
      for (let at = 0; at < seeds.length; at += 3) {
        earlier[at / 3] = heads[seeds[at]! & mask]!;
        heads[seeds[at]! & mask] = at;
      }
      this.#table = { heads, earlier };
    }
    const { heads, earlier } = this.#table;
    for (let theirs = 0; theirs < other.seeds.length; theirs += 3) {
      const hash = other.seeds[theirs]!;
      for (let at = heads[hash & mask]!; at >= 0; at = earlier[at / 3]!)
        if (seeds[at] === hash) visit(at, theirs);
    }
  }
}

/** The shorter song leads, so that swapping two changes nothing. */
function leads(a: Layered, b: Layered): boolean {
  const order = a.notes - b.notes || a.seeds.length - b.seeds.length;
  if (order) return order < 0;
  const at = a.seeds.findIndex((value, k) => value !== b.seeds[k]);
  return at < 0 || a.seeds[at]! < b.seeds[at]!;
}

export interface Copy extends Followed, Variety {
  readonly query: Layer;
  readonly source: Layer;
  /** What the shorter song's layer is. */
  readonly kind: "line" | "chords" | "drums";
  /** Of the shorter song's notes. */
  readonly share: number;
}

interface Band {
  readonly key: number;
  readonly layers: readonly [Layer, Layer];
  /** Of each of its seeds: the place in the shorter song, and in the longer. */
  readonly places: [number, number][];
}

/** Those with the most seeds first. */
function bandsOf(query: Layered, source: Layered, isLeading: boolean): Band[] {
  const [short, long] = isLeading ? [query, source] : [source, query];
  const bands = new Map<number, Band>();
  query.eachShared(source, (ours, theirs) => {
    const [a, b] = isLeading ? [ours, theirs] : [theirs, ours];
    const [layer, here, other, there] = [
      short.seeds[a + 1]!,
      short.seeds[a + 2]!,
      long.seeds[b + 1]!,
      long.seeds[b + 2]!,
    ];
    const [from, to] = [short.layers[layer]!, long.layers[other]!];
    const semitones = from.pitch[here]! - to.pitch[there]!;
    // Another drum is no transposition.
    if (from.drums && semitones) return;
    const key =
      (((here - there) >> BAND_BITS) * 256 + semitones) * 2 ** 20 + layer * 2 ** 10 + other;
    if (!bands.get(key)?.places.push([here, there]))
      bands.set(key, { key, layers: [from, to], places: [[here, there]] });
  });
  return [...bands.values()]
    .filter(({ places }) => places.length >= LEAST_SEEDS)
    .sort(
      (a, b) =>
        b.places.length - a.places.length || Math.abs(a.key) - Math.abs(b.key) || a.key - b.key,
    );
}

/** The copies that the `most` promising bands lead to, one at a time. */
export function* copiesBetween(query: Layered, source: Layered, most: number): Generator<Copy> {
  const isLeading = leads(query, source);
  const { song, notes } = isLeading ? query : source;
  for (const { layers, places } of bandsOf(query, source, isLeading).slice(0, most)) {
    const [short, long] = layers;
    const [here, there] = places.sort((a, b) => a[0] - b[0] || a[1] - b[1])[places.length >> 1]!;
    const worth = worthOfNotes(short, song);
    const found = follow(short, long, here, there, worth);
    if (!found) continue;
    const variety = varietyOf(
      short,
      found.pairs.map(([note]) => note),
    );
    const kind: Copy["kind"] = short.drums ? "drums" : worth ? "line" : "chords";
    const copy = { ...found, ...variety, kind, share: found.pairs.length / notes };
    if (isLeading) yield { ...copy, query: short, source: long };
    else {
      const pairs = found.pairs.map(([a, b]): [number, number] => [b, a]);
      yield { ...copy, query: long, source: short, pairs, semitones: 0 - found.semitones };
    }
  }
}
