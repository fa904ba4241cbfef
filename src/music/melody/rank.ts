import type { Grid } from "../grid.ts";
import type { Notes } from "../notes.ts";
import { noteCount, type Piece, pitchedParts } from "../piece.ts";
import { type Candidate, candidateOf } from "./candidate.ts";
import { type Context, contextOf } from "./context.ts";
import { separateTune } from "./separate.ts";
import { topLine, type Voice } from "./voice.ts";

/** Beside a plain voice with these log odds, no tune is looked for inside a many-voiced part. */
const CONFIDENT = 1;
/** Separation does not make up for more log odds than this. */
const FURTHEST_BEHIND = 4;
/** A part that is not the best as it stands is searched only if it has this share of the notes. */
const LARGE_SHARE = 0.35;
/** A left hand's top line lies below this on average. */
const LOWEST_TUNE = 57;
/** The networks are not believed when they keep less than this share of the top line's length. */
const LEAST_KEPT = 0.2;

export interface RankedPart {
  /** A voice for each pitched part, judged by its notes and sound alone, best first. */
  readonly ranked: Candidate[];
  /** The top line of a part whose tune was separated, since that may have been wrong. */
  readonly spare?: Candidate;
  readonly context: Context;
}

export function rankTopLines(piece: Piece, grid: Grid): RankedPart {
  const voices = piece.parts.map((part) => (part.drums ? undefined : topLine(part.notes)));
  const context = contextOf(piece, grid, voices);
  const ranked = voices.flatMap((voice, part) =>
    voice ? [candidateOf(voice, piece, part, context)] : [],
  );
  return { ranked: ranked.sort(bestFirst), context };
}

/** Equal scores go to the higher voice, so that the order of the parts does not matter. */
const bestFirst = (a: Candidate, b: Candidate): number =>
  b.score - a.score || b.survey.meanPitch - a.survey.meanPitch;

/** The part most likely to hold both a tune and its accompaniment. */
export function mergedPart(piece: Piece, ranked: readonly Candidate[]): Candidate | undefined {
  const large = LARGE_SHARE * noteCount(pitchedParts(piece));
  return ranked.find(
    ({ layered, part, survey }, place) =>
      layered &&
      survey.meanPitch > LOWEST_TUNE &&
      (place === 0 || piece.parts[part]!.notes.length > large),
  );
}

/** The tune inside a part whose top line is `top`, unless too little of one is found. */
export function tuneWithin(notes: Notes, top: Voice, seconds: number): Voice | undefined {
  const tune = separateTune(notes, seconds);
  return tune.notes.length > LEAST_KEPT * top.notes.length ? tune : undefined;
}

/** Looks inside a many-voiced part where the top lines offer no clear tune, or `within` if given. */
export function withSeparated(piece: Piece, tops: RankedPart, within?: Candidate): RankedPart {
  const { ranked, context } = tops;
  const clear = !ranked[0]!.layered && ranked[0]!.score > CONFIDENT;
  const spare = within ?? (clear ? undefined : mergedPart(piece, ranked));
  if (!within && spare && spare.score < ranked[0]!.score - FURTHEST_BEHIND) return tops;
  const tune =
    spare && tuneWithin(piece.parts[spare.part]!.notes, spare, context.secondsPerQuarter);
  if (!tune) return tops;
  const separated = candidateOf(tune, piece, spare.part, context);
  const replaced = ranked.map((voice) => (voice === spare ? separated : voice));
  return { ranked: replaced.sort(bestFirst), spare, context };
}
