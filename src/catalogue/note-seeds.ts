// The seeds by which copied notes are found: a sample of each layer's, for passages, and all the short
// ones of the pitched parts together, for single bars.
import { firstPlaces, ngramHashes, stepsBetween } from "../base/ngrams.ts";
import type { Layer } from "../match/notes/layered.ts";
import type { Sequence } from "../music/layers.ts";
import { asFurtherSeed, type Placed } from "./seeds.ts";

/** Of any so many seeds in a row the least is kept, so two songs that share them keep the same one. */
const WINDOW = 4;

function distinct(hashes: readonly number[], places: readonly number[]): Placed {
  const first = firstPlaces(hashes);
  const kept = { hashes: new Uint32Array(hashes.length), places: new Uint16Array(hashes.length) };
  let count = 0;
  for (let i = 0; i < hashes.length; i++) {
    if (first[i] !== i) continue;
    kept.hashes[count] = asFurtherSeed(hashes[i]!);
    kept.places[count++] = places[i] ?? 0;
  }
  return { hashes: kept.hashes.slice(0, count), places: kept.places.slice(0, count) };
}

/** Places are counted through all the layers. */
export function copySeedsOf(layers: readonly Layer[]): Placed {
  const [hashes, places] = [[] as number[], [] as number[]];
  let start = 0;
  for (const { seeds } of layers) {
    for (let from = 0, kept = -1; from + WINDOW <= seeds.length; from++) {
      let least = from;
      for (let at = from + 1; at < from + WINDOW; at++) if (seeds[at]! < seeds[least]!) least = at;
      if (least === kept) continue;
      kept = least;
      hashes.push(seeds[least]! >>> 2);
      places.push(start + least);
    }
    start += seeds.length;
  }
  return distinct(hashes, places);
}

const BAR_SEED_NOTES = 5;
/** Tells these from the seeds of layers. */
const BAR_SALT = 2;

/** For each note but the last few, a hash of the intervals from it to the next ones. */
const barNgramsOf = ({ pitch }: Sequence): Uint32Array =>
  ngramHashes(stepsBetween(pitch), BAR_SEED_NOTES - 1, BAR_SALT);

export function barSeedsOf(sequences: readonly Sequence[]): Placed {
  const hashes: number[] = [];
  for (const sequence of sequences)
    for (const hash of barNgramsOf(sequence)) hashes.push(hash >>> 2);
  return distinct(hashes, []);
}
