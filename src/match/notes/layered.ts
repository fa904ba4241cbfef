// A song's layers, ready to be searched for copies.
import { ngramHashes, stepsBetween } from "../../base/ngrams.ts";
import {
  CHORD_SPREAD,
  type LayerName,
  layersOf,
  partsIn,
  type Sequence,
  sequenceOf,
} from "../../music/layers.ts";
import { allocateNotes, type Notes, notesWhere } from "../../music/notes.ts";
import type { Query } from "../method.ts";
import { lineFeatures } from "../prepare/line-features.ts";

/** Notes in a seed. Drums have few sounds, so theirs are longer. */
const SEED_NOTES = { pitched: 7, drums: 10 };

export interface Layer extends Sequence, LayerName {
  /** For each note but the last few, a hash of the intervals from it to the next ones. */
  readonly seeds: Uint32Array;
}

/** The notes of a layer that count: those of the chosen part, if one is, and none that is free to use. */
function countedIn(song: Query, name: LayerName): readonly { notes: Notes }[] {
  const { onlyPart, free = [] } = song;
  if (onlyPart !== undefined && name.layer !== onlyPart) return [];
  const spans = free.filter(
    ({ parts }) => typeof name.layer !== "number" || !parts || parts.includes(name.layer),
  );
  const isFree = (onset: number) => spans.some(({ from, to }) => onset >= from && onset < to);
  const parts = partsIn(song, name);
  return spans.length
    ? parts.map(({ notes }) => ({ notes: notesWhere(notes, (onset) => !isFree(onset)) }))
    : parts;
}

export function layersIn(song: Query): Layer[] {
  return layersOf(song).map(({ layer, drums }) => {
    const { time, pitch } = sequenceOf(countedIn(song, { layer, drums }));
    const steps = SEED_NOTES[drums ? "drums" : "pitched"] - 1;
    return { layer, drums, time, pitch, seeds: ngramHashes(stepsBetween(pitch), steps, +drums) };
  });
}

/** A layer is a single line when at most this share of its notes begin with the one before. */
const MOST_IN_CHORDS = 0.1;
/** The nats of surprise that a line's note needs to be worth 1, and the least and most that one is worth. */
const LINE_NOTE = { nats: 3, least: 0.15, most: 1.5 };

const worths = new WeakMap<Layer, Float32Array | undefined>();

function worthsIn({ time, pitch, drums }: Layer, { grid }: Query): Float32Array | undefined {
  let inChords = 0;
  for (let i = 1; i < time.length; i++) inChords += +(time[i]! - time[i - 1]! <= CHORD_SPREAD);
  if (drums || inChords > MOST_IN_CHORDS * time.length) return undefined;
  const notes = allocateNotes(time.length);
  notes.onset.set(time);
  notes.pitch.set(pitch);
  const { quantised, rarity } = lineFeatures(notes, grid);
  const worth = new Float32Array(time.length).fill(LINE_NOTE.least);
  for (const [i, note] of quantised.index.entries()) {
    const own = (rarity.pitch[i]! + rarity.rhythm[i]!) / LINE_NOTE.nats;
    worth[note] = Math.min(Math.max(own, LINE_NOTE.least), LINE_NOTE.most);
  }
  return worth;
}

/** What each note of a single line is worth, by the background, which knows scales and stock basses. */
export function worthOfNotes(layer: Layer, song: Query): Float32Array | undefined {
  if (!worths.has(layer)) worths.set(layer, worthsIn(layer, song));
  return worths.get(layer);
}
