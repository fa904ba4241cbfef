// Copied passages: consecutive music from one place in one work, at one shift. One side is indexed,
// and the other is looked up in it: an audit indexes the pieces, and the guard the training set.
import { scramble } from "../../base/random.ts";
import { type Followed, follow } from "./follow.ts";
import { NgramIndex } from "./ngram-index.ts";
import { type LayerSequence, ngramsOf } from "./sequence.ts";

/** Notes in a seed. Drums have few sounds, so theirs are longer. */
const SEED_NOTES = { pitched: 7, drums: 10 };
/** A seed that a layer repeats is followed from its first few places only. */
const MOST_PLACES = 3;
/** Seeds count together when their diagonals lie in one band of 2 to this power notes. */
const BAND_BITS = 4;
/** A band is followed when it has so many seeds, and is among the best few of its layer. */
const LEAST_SEEDS = 7;
const MOST_BANDS = 3;
/** Seeds are first counted in a table of 2 to this power bands, since most stand alone. */
const TALLY_BITS = 16;
/** A seed with more places than this among the sources is common property, and is not looked up. */
const MOST_HOLDERS = 1000;
/** A passage with less evidence than this is neither a copy nor a sign that one is common. */
const LEAST_EVIDENCE = 6;

const seedsOf = (layer: LayerSequence) =>
  ngramsOf(layer, layer.drums ? SEED_NOTES.drums : SEED_NOTES.pitched, +layer.drums);

/** Tells, for each position in turn, whether its n-gram has been met only a few times. */
function firstFew(hashes: Uint32Array): (position: number) => boolean {
  const met = new Map<number, number>();
  return (position) => {
    // Thirty bits stay small integers in a Map.
    const key = hashes[position]! >>> 2;
    const times = met.get(key) ?? 0;
    if (times < MOST_PLACES) met.set(key, times + 1);
    return times < MOST_PLACES;
  };
}

export interface SharedPassage extends Followed {
  readonly query: LayerSequence;
  readonly source: LayerSequence;
}

interface Band {
  readonly layer: number;
  readonly seeds: number[];
}

export class PassageIndex {
  readonly #index = new NgramIndex();
  readonly #layers: LayerSequence[] = [];
  readonly #owners: number[] = [];
  readonly #role: "query" | "source";
  readonly #mostHolders: number;
  readonly #tally = new Int32Array(2 ** TALLY_BITS);

  /** `works` has the layers of each work of one side. */
  constructor(works: Iterable<readonly LayerSequence[]>, role: "query" | "source") {
    this.#role = role;
    // A model may give one copy any number of times.
    this.#mostHolders = role === "query" ? Infinity : MOST_HOLDERS;
    let owner = 0;
    for (const layers of works) {
      for (const layer of layers) {
        const seeds = seedsOf(layer);
        this.#index.add(seeds, firstFew(seeds));
        this.#layers.push(layer);
        this.#owners.push(owner);
      }
      owner++;
    }
    this.#index.close();
  }

  /** For each indexed work that shares any, its weightiest passage with a work of the other side. */
  sharedWith(layers: readonly LayerSequence[]): Map<number, SharedPassage> {
    const best = new Map<number, SharedPassage>();
    for (const other of layers) {
      for (const { layer, here, there } of this.#startsWith(other)) {
        const [indexed, owner] = [this.#layers[layer]!, this.#owners[layer]!];
        const [query, source] = this.#role === "query" ? [indexed, other] : [other, indexed];
        const found =
          this.#role === "query"
            ? follow(query, source, here, there)
            : follow(query, source, there, here);
        if (found && found.evidence > (best.get(owner)?.evidence ?? LEAST_EVIDENCE)) {
          best.set(owner, { ...found, query, source });
        }
      }
    }
    return best;
  }

  /** A pair of notes in the middle of each band that is worth following. */
  #startsWith(other: LayerSequence): { layer: number; here: number; there: number }[] {
    const seeds = seedsOf(other);
    const isEarly = firstFew(seeds);
    const tally = this.#tally;
    // Four numbers for each seed in common: the band's hash, the layer and the two places.
    const met: number[] = [];
    for (let there = 0; there < seeds.length; there++) {
      const holders = this.#index.count(seeds[there]!);
      if (!holders || holders > this.#mostHolders || !isEarly(there)) continue;
      this.#index.find(seeds[there]!, (layer, here) => {
        const semitones = this.#layers[layer]!.pitch[here]! - other.pitch[there]!;
        // Another drum is no transposition.
        if (other.drums && semitones) return false;
        const band =
          scramble(scramble(256 * layer + semitones) + ((here - there) >> BAND_BITS)) >>> 2;
        tally[band >> (30 - TALLY_BITS)]!++;
        met.push(band, layer, here, there);
        return false;
      });
    }
    const bands = new Map<number, Band>();
    for (let at = 0; at < met.length; at += 4) {
      const [band, layer] = [met[at]!, met[at + 1]!];
      if (tally[band >> (30 - TALLY_BITS)]! < LEAST_SEEDS) continue;
      if (!bands.has(band)) bands.set(band, { layer, seeds: [] });
      if (bands.get(band)!.layer === layer) bands.get(band)!.seeds.push(at);
    }
    for (let at = 0; at < met.length; at += 4) tally[met[at]! >> (30 - TALLY_BITS)] = 0;
    const followed = new Map<number, number>();
    return [...bands.values()]
      .filter(({ seeds }) => seeds.length >= LEAST_SEEDS)
      .sort((a, b) => b.seeds.length - a.seeds.length)
      .filter(
        ({ layer }) =>
          followed.set(layer, (followed.get(layer) ?? 0) + 1).get(layer)! <= MOST_BANDS,
      )
      .map(({ layer, seeds }) => {
        const middle = seeds[seeds.length >> 1]!;
        return { layer, here: met[middle + 2]!, there: met[middle + 3]! };
      });
  }
}
