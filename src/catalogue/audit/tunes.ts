// Whole melodies against the training set, by the matcher that `scan` uses.
import { STRONG } from "../../match/significance.ts";
import { barAt } from "../../music/grid.ts";
import { pickNotes } from "../../music/notes.ts";
import type { Song } from "../../music/song.ts";
import type { RunOptions } from "../run.ts";
import { searchShelf } from "../search/search.ts";
import { type BestMatch, bestMatches, withShards } from "../search/shards.ts";
import type { Shelf } from "../search/shelf.ts";

export interface MelodicMatch extends Omit<BestMatch, "work"> {
  readonly work: string;
  readonly source: string;
}

/** A song's melody after its prompt, and nothing else. */
export function tuneAfter({ piece, grid, melody }: Song, promptBars: number): Song {
  const line = melody.lines[0]!;
  const kept = [...line.notes.onset.keys()].filter(
    (i) => !promptBars || barAt(grid, line.notes.onset[i]!) > promptBars,
  );
  const lines = [{ ...line, notes: pickNotes(line.notes, kept) }];
  return { piece: { ...piece, parts: [], tempos: [] }, grid, melody: { ...melody, lines } };
}

/** For each set of pieces, those with a `strong` match, the least likely by chance first. */
export async function strongMatches(
  sets: readonly (readonly { id: string; tune?: Song }[])[],
  train: readonly string[] | Shelf,
  options: RunOptions,
): Promise<(MelodicMatch & { piece: number })[][]> {
  const pieces = sets.flat();
  const tunes = pieces.map(({ tune }) => tune!);
  // The search of bars has already named what it could not read.
  const quiet = { ...options, onSkip: undefined };
  const found = await ("segments" in train
    ? bestMatches(tunes, [(search) => searchShelf(train, search, options)])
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
