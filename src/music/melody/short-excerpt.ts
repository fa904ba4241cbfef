// A few bars that someone wrote out to be compared. The ranking learnt from whole songs, and takes
// their chords or their second voice for signs of an accompaniment, so they have rules of their own.
import { notesWhere } from "../notes.ts";
import { noteCount, type Piece, pitchedParts } from "../piece.ts";
import { type Candidate, candidateOf } from "./candidate.ts";
import type { RankedPart } from "./rank.ts";
import { topLine, type Voice } from "./voice.ts";

const MOST_NOTES = 600;
const FEWEST_NOTES = 6;
/** Another voice takes the tune only with this many times the leader's notes, and so many more log odds. */
const BUSIER = 1.5;
const AHEAD = 1;

export const isShortExcerpt = (piece: Piece): boolean =>
  pitchedParts(piece).length <= 2 && noteCount(pitchedParts(piece)) <= MOST_NOTES;

/** The other ways to hear one line in a part: the top note of every onset, and the voice under `top`. */
function otherVoices(piece: Piece, top: Candidate): Voice[] {
  const { notes } = piece.parts[top.part]!;
  const key = (onset: number, pitch: number) => `${onset} ${pitch}`;
  const taken = new Set(Array.from(top.notes.onset, (onset, i) => key(onset, top.notes.pitch[i]!)));
  const rest = notesWhere(notes, (onset, i) => !taken.has(key(onset, notes.pitch[i]!)));
  return [topLine(notes, { underHeld: true }), { ...topLine(rest), kind: "inner" }];
}

/** The ranking with the leading part's other voices, which lead where the top line is only held notes. */
export function withOtherVoices(piece: Piece, found: RankedPart, tops: RankedPart): RankedPart {
  const [leader, ...rest] = found.ranked as [Candidate, ...Candidate[]];
  const top = tops.ranked.find(({ part }) => part === leader.part)!;
  if (top.kind === "whole") return found;
  const others = otherVoices(piece, top)
    .filter(({ notes }) => notes.length >= FEWEST_NOTES)
    .map((voice) => candidateOf(voice, piece, top.part, found.context));
  const [better] = others
    .filter(
      ({ notes, score }) =>
        notes.length >= BUSIER * leader.notes.length && score > leader.score + AHEAD,
    )
    .sort((a, b) => b.score - a.score);
  const ranked = [...new Set([better ?? leader, leader, ...rest, ...others])];
  return { ...found, ranked };
}
