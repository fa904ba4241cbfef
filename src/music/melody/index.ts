import { EARLY, type Grid } from "../grid.ts";
import type { Lines } from "../line.ts";
import { type Notes, pickNotes } from "../notes.ts";
import { type Piece, pitchedParts } from "../piece.ts";

/** Finds the melody and the other salient lines. */
export function findLines(piece: Piece, _grid: Grid): Lines {
  const parts = pitchedParts(piece);
  const meanPitch = ({ pitch }: Notes) => pitch.reduce((sum, p) => sum + p, 0) / pitch.length;
  const named = parts.find((part) => /melod|vocal/i.test(part.name));
  const tune = named ?? parts.toSorted((a, b) => meanPitch(b.notes) - meanPitch(a.notes))[0];
  if (!tune) return { lines: [], reason: "no part is pitched", tuneful: false };
  return {
    lines: [{ notes: topLine(tune.notes), role: "melody", parts: [piece.parts.indexOf(tune)] }],
    reason: named ? "the part is named as the melody" : "it is the highest part",
    tuneful: true,
  };
}

function topLine(notes: Notes): Notes {
  const kept: number[] = [];
  for (let i = 0; i < notes.length; i++) {
    const last = kept.at(-1);
    if (last === undefined || notes.onset[i]! - notes.onset[last]! > EARLY) kept.push(i);
    else if (notes.pitch[i]! > notes.pitch[last]!) kept[kept.length - 1] = i;
  }
  return pickNotes(notes, kept);
}
