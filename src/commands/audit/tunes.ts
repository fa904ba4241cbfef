// Whole melodies against the training set, by the matcher that `scan` uses.

import type { RunOptions } from "../../base/run.ts";
import type { Collection } from "../../catalogue/collection.ts";
import { STRONG } from "../../match/score/significance.ts";
import { lineWhere } from "../../music/excerpt.ts";
import { barAt } from "../../music/grid.ts";
import type { Song } from "../../music/song.ts";
import { searchCollection } from "../../search/search.ts";
import { type BestMatch, bestMatches, withShards } from "../../search/shards.ts";

export interface MelodicMatch extends Omit<BestMatch, "work"> {
  readonly work: string;
  readonly source: string;
}

/** A song's melody after its prompt, and nothing else. */
export const tuneAfter = (song: Song, promptBars: number): Song =>
  lineWhere(song, 0, (onset) => !promptBars || barAt(song.grid, onset) > promptBars);

/** For each set of pieces, those with a `strong` match, the least likely by chance first. */
export async function strongMatches(
  sets: readonly (readonly { id: string; tune?: Song }[])[],
  train: readonly string[] | Collection,
  options: RunOptions,
): Promise<(MelodicMatch & { piece: number })[][]> {
  const pieces = sets.flat();
  const tunes = pieces.map(({ tune }) => tune!);
  // The search of bars has already named what it could not read.
  const quiet = { ...options, onSkip: undefined, onNotice: undefined };
  const found = await ("segments" in train
    ? bestMatches(tunes, [(search) => searchCollection(train, search, options)])
    : withShards(train, quiet, (shards) => bestMatches(tunes, shards)));
  const byPiece = new Map(pieces.map((piece, i) => [piece, found[i]]));
  return sets.map((set) =>
    set
      .flatMap((piece, i) => {
        const match = byPiece.get(piece);
        return match && match.expect <= STRONG
          ? { ...match, work: piece.id, source: match.work, piece: i }
          : [];
      })
      .sort((a, b) => a.expect - b.expect),
  );
}
