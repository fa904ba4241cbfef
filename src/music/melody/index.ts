import type { Grid } from "../grid.ts";
import type { Line, Lines } from "../line.ts";
import { type Piece, pitchedParts } from "../piece.ts";
import type { Candidate } from "./candidate.ts";
import { lyricFit, namedAsMelody } from "./labels.ts";
import { otherLines } from "./others.ts";
import { rankVoices } from "./rank.ts";
import { reasonFor } from "./reason.ts";
import { contenders, followTune, joinLegs, type Leg, type Told } from "./relay.ts";
import { partLabel, selectPart } from "./select.ts";
import { topLine } from "./voice.ts";

/** Below these log odds, no voice looks like a tune. */
const TUNEFUL = -1.5;
/** What a name adds to a voice's log odds: enough for any part but a stub. */
const NAME_BONUS = 12;
/** Lyrics that pair off with a voice better than chance add this much at a perfect fit. */
const LYRIC_BONUS = 12;
const CHANCE_LYRIC_FIT = 0.5;

/** Finds the melody and the other salient lines. */
export function findLines(piece: Piece, grid: Grid): Lines {
  const pitched = pitchedParts(piece);
  if (!pitched.length) return { lines: [], reason: "no part is pitched", tuneful: false };
  const lone = pitched.length === 1 ? topLine(pitched[0]!.notes) : undefined;
  if (lone?.kind === "whole") {
    return {
      lines: [{ notes: lone.notes, role: "melody", parts: [piece.parts.indexOf(pitched[0]!)] }],
      reason: "it is the only pitched part, and plays one note at a time",
      tuneful: lone.notes.pitch.some((pitch) => pitch !== lone.notes.pitch[0]),
    };
  }

  const { ranked, setting } = rankVoices(piece, grid);
  const { voices, told } = withLabels(ranked, piece);
  const legs = followTune(voices, piece, setting, told);
  const melody: Line = { notes: joinLegs(legs), role: "melody", parts: partsOf(legs) };
  const tuneful = told.named || told.sung || ranked[0]!.score > TUNEFUL;
  return {
    lines: [melody, ...otherLines(melody.notes, ranked, setting)],
    reason: reasonFor({ piece, leader: voices[0]!, parts: melody.parts, told, tuneful, setting }),
    tuneful,
  };
}

/** The one line of the part that `selector` names: its number from 1, or its name in any case. */
export function linesOfPart(piece: Piece, _grid: Grid, selector: string): Lines {
  const part = selectPart(piece, selector);
  return {
    lines: [{ notes: topLine(piece.parts[part]!.notes).notes, role: "melody", parts: [part] }],
    reason: `${partLabel(piece, part)} was asked for`,
    tuneful: true,
  };
}

/** The voices that may carry the tune, the leader first, once names and lyrics have had their say. */
function withLabels(ranked: Candidate[], piece: Piece): { voices: Candidate[]; told: Told } {
  const named = namedAsMelody(piece);
  const weighed = ranked
    .map((voice) => {
      const fit = lyricFit(voice.notes, piece.syllables);
      const ofLyrics = (LYRIC_BONUS * Math.max(fit - CHANCE_LYRIC_FIT, 0)) / (1 - CHANCE_LYRIC_FIT);
      return { voice, fit, odds: voice.score + ofLyrics + (named[voice.part] ? NAME_BONUS : 0) };
    })
    .sort((a, b) => b.odds - a.odds);
  const { voice: leader, fit } = weighed[0]!;
  const told = { named: named[leader.part]!, sung: fit > CHANCE_LYRIC_FIT + 0.1 };
  const rest = ranked.filter((voice) => voice !== leader && (!told.named || named[voice.part]));
  return { voices: contenders([leader, ...rest]), told };
}

function partsOf(legs: readonly Leg[]): number[] {
  const notes = new Map<number, number>();
  for (const { voice, from, to } of legs) {
    notes.set(voice.part, (notes.get(voice.part) ?? 0) + to - from);
  }
  return [...notes.keys()].sort((a, b) => notes.get(b)! - notes.get(a)!);
}
