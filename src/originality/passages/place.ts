// A shared passage as users see it: in bars and parts.
import { barAt, type Span } from "../../music/grid.ts";
import type { Song } from "../../music/song.ts";
import type { SharedPassage } from "./find.ts";
import type { Weighed } from "./rarity.ts";
import { CHORD_SPREAD, type LayerName, partsIn } from "./sequence.ts";

export interface CopyPlace extends Span {
  /** A part's name or its number from 1, or "all parts", "all drums" or "melody". */
  readonly part: string;
}

/** A layer, and the onsets of a passage's first and last notes in it. */
export interface Stretch extends LayerName {
  readonly first: number;
  readonly last: number;
}

export interface Sighting extends Weighed {
  readonly notes: number;
  readonly query: Stretch;
  readonly source: Stretch;
}

/** `pieceNotes` is the length of the query's longest layer. */
export function sightingOf(shared: SharedPassage, pieceNotes: number): Sighting {
  const { pairs, evidence, semitones } = shared;
  const stretchOf = ({ layer, drums, time }: SharedPassage["query"], side: 0 | 1) => ({
    layer,
    drums,
    first: time[pairs[0]![side]]!,
    last: time[pairs.at(-1)![side]]!,
  });
  return {
    evidence,
    semitones,
    drums: shared.query.drums,
    share: pairs.length / pieceNotes,
    notes: pairs.length,
    query: stretchOf(shared.query, 0),
    source: stretchOf(shared.source, 1),
  };
}

function nameOf({ piece }: Song, { layer, drums }: LayerName): string {
  if (typeof layer === "number") return piece.parts[layer]!.name || String(layer + 1);
  return layer === "melody" ? layer : `all ${drums ? "drums" : "parts"}`;
}

export function placeOf(song: Song, stretch: Stretch): CopyPlace {
  let [from, last, to] = [Infinity, 0, 0];
  for (const { notes } of partsIn(song, stretch)) {
    for (let i = 0; i < notes.length; i++) {
      const onset = notes.onset[i]!;
      if (onset < stretch.first - CHORD_SPREAD || onset > stretch.last + CHORD_SPREAD) continue;
      from = Math.min(from, onset);
      last = Math.max(last, onset);
      to = Math.max(to, onset + notes.duration[i]!);
    }
  }
  const { grid } = song;
  return {
    from,
    to,
    fromBar: barAt(grid, from),
    toBar: barAt(grid, last),
    part: nameOf(song, stretch),
  };
}
