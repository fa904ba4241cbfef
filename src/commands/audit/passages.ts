import type { Place } from "../../match/explain/passage.ts";
import type { Query } from "../../match/method.ts";
import { reaches, STRONG } from "../../match/score/significance.ts";
import { lineWhere } from "../../music/excerpt.ts";
import { EARLY } from "../../music/grid.ts";
import type { Song } from "../../music/song.ts";
import { type CopyPlace, placeOf, type Sighting } from "../../originality/passages/place.ts";
import { copyIn, rivalsOf, type Sightings, THROUGHOUT } from "../../originality/passages/rarity.ts";
import { type LayerSequence, layersOf, sequenceFrom } from "../../originality/passages/sequence.ts";
import { explainHit } from "../../search/explain.ts";
import type { Match } from "../../search/search.ts";

/** A generated piece that holds a copied passage. */
export interface CopiedPiece {
  readonly work: string;
  readonly source: string;
  /** "notes": the source's own notes. "melody": a `strong` match of the tune, perhaps varied. */
  readonly kind: "notes" | "melody";
  /** "same" when the passage is nearly all of the piece. */
  readonly level: "same" | "strong";
  /** Where it lies in the piece, and in its source. */
  readonly place: CopyPlace;
  readonly sourcePlace: CopyPlace;
  /** How many notes agree. */
  readonly notes: number;
  /** The piece minus the source. */
  readonly semitones: number;
  /** For "notes": how many training works share about as much with the piece, up to 100. */
  readonly holders?: number;
}

export interface MelodicMatch {
  readonly work: string;
  readonly source: string;
  readonly score: number;
  readonly expect: number;
}

/** A `Sighting` in a training work. */
export type Sighted = Sighting & { readonly work: string; readonly sourcePlace: CopyPlace };

/** When the music after the prompt begins. */
const promptEnd = ({ grid }: Song, promptBars: number) =>
  promptBars ? (grid.downbeats[promptBars] ?? Infinity) - EARLY : -Infinity;

export const layersAfter = (song: Song, promptBars: number): LayerSequence[] =>
  layersOf(song, false).map((layer) => sequenceFrom(layer, promptEnd(song, promptBars)));

/** A song's melody after its prompt, and nothing else. */
export const tuneAfter = (song: Song, promptBars: number): Song | undefined =>
  song.melody.lines[0] && lineWhere(song, 0, (onset) => onset >= promptEnd(song, promptBars));

export interface Examined {
  readonly copy?: CopiedPiece;
  readonly melodic?: MelodicMatch;
}

interface Piece {
  readonly id: string;
  /** Its melody is not needed. */
  readonly song: Omit<Song, "melody">;
  readonly tune?: Query;
}

async function melodyCopied(
  { id, tune }: Piece,
  match: Match | undefined,
  works: number,
): Promise<Examined> {
  if (!match || match.chance * works > STRONG) return {};
  const { work, score, chance } = match;
  const explain = await explainHit({ queries: [tune!] });
  const { expect, level, passages } = await explain({
    query: 0,
    record: work.record,
    score,
    chance,
    expect: chance * works,
  });
  const [passage] = passages;
  if (!passage || !reaches(level, "strong")) return {};
  const place = ({ from, to, fromBar, toBar, part }: Place): CopyPlace => ({
    from,
    to,
    fromBar: fromBar!,
    toBar: toBar!,
    part,
  });
  const named = { work: id, source: work.id };
  return {
    melodic: { ...named, score, expect },
    copy: {
      ...named,
      kind: "melody",
      level: level === "same" ? level : "strong",
      place: place(passage.query),
      sourcePlace: place(passage.source),
      notes: passage.equalPitches,
      semitones: passage.semitones,
    },
  };
}

/** What a search of so many training works found for one piece. */
export async function examine(
  piece: Piece,
  sightings: Sightings<Sighted>,
  match: Match | undefined,
  works: number,
): Promise<Examined> {
  const byMelody = await melodyCopied(piece, match, works);
  const found = copyIn(sightings, works);
  if (!found) return byMelody;
  const { work: source, sourcePlace, notes, semitones } = found;
  const level = found.share >= THROUGHOUT ? "same" : "strong";
  const place = placeOf(piece.song as Song, found.query);
  const holders = rivalsOf(sightings);
  return {
    ...byMelody,
    copy: {
      work: piece.id,
      source,
      kind: "notes",
      level,
      place,
      sourcePlace,
      notes,
      semitones,
      holders,
    },
  };
}
