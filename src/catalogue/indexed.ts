// All that is worked out once about a work, so that no search has to: for a catalogue or in memory.
import { kindOfWork, mediumOf } from "../match/methods.ts";
import { layersIn } from "../match/notes/layered.ts";
import { outlineOf } from "../match/prepare/outline.ts";
import { tuneOf } from "../match/prepare/tune.ts";
import { reprise } from "../match/reprise.ts";
import { contentOf } from "../music/content.ts";
import type { Song } from "../music/song.ts";
import { ordersOf, timingsOf } from "../music/timings.ts";
import { barSeedsOf, copySeedsOf } from "./note-seeds.ts";
import { packSong } from "./record.ts";
import {
  contentSeed,
  MEDIUM_SEEDS,
  type Placed,
  type Seeds,
  seedsOf,
  TUNELESS_SEED,
} from "./seeds.ts";
import { soundSeedsOf } from "./sound-seeds.ts";

export interface Indexing {
  /** Also the seeds of single bars, which only the guard looks up. */
  readonly withBars?: boolean;
}

export interface IndexedSong {
  readonly record: Uint8Array;
  readonly outline: Uint8Array;
  readonly steps?: Uint8Array;
  readonly seeds: Seeds;
}

export function indexSong(song: Song, { withBars }: Indexing = {}): IndexedSong {
  const medium = mediumOf(song);
  const further: Placed[] = [];
  const mark = (seed: number) =>
    further.push({ hashes: Uint32Array.of(seed), places: Uint16Array.of(0) });
  const content = contentOf(song);
  if (content) mark(contentSeed(content));
  if (medium !== "written") mark(MEDIUM_SEEDS[medium]);
  if (kindOfWork(song) === "tuneless") mark(TUNELESS_SEED);
  const peaks = song.piece.recording?.peaks;
  if (peaks) further.push(...soundSeedsOf(peaks));
  const layers = medium === "recording" ? [] : layersIn(song);
  further.push(copySeedsOf(layers));
  const pitched = layers.findLast(({ layer, drums }) => !drums && layer !== "melody");
  if (pitched && withBars) further.push(barSeedsOf(ordersOf(timingsOf(song, pitched))));
  return {
    record: packSong(song),
    outline: outlineOf(medium === "written" ? reprise.prepare(song) : []),
    steps: medium === "written" ? tuneOf(song).steps : undefined,
    seeds: { ...seedsOf(song), further },
  };
}
