import type { Grid } from "../grid.ts";
import type { Piece } from "../piece.ts";
import { type Candidate, candidateOf } from "./candidate.ts";
import { type Setting, settingOf } from "./setting.ts";
import { topLine } from "./voice.ts";

/** A voice for each pitched part, judged by its notes and sound alone, best first. */
export function rankVoices(piece: Piece, grid: Grid): { ranked: Candidate[]; setting: Setting } {
  const voices = piece.parts.map((part) => (part.drums ? undefined : topLine(part.notes)));
  const setting = settingOf(piece, grid, voices);
  const ranked = voices.flatMap((voice, part) =>
    voice ? [candidateOf(voice, piece, part, setting)] : [],
  );
  return { ranked: ranked.sort(bestFirst), setting };
}

/** Equal scores go to the higher voice, so that the order of the parts does not matter. */
export const bestFirst = (a: Candidate, b: Candidate): number =>
  b.score - a.score || b.survey.meanPitch - a.survey.meanPitch;
