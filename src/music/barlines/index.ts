import type { Barlines } from "../../base/run.ts";
import { type Grid, writtenGrid } from "../grid.ts";
import { type Piece, pitchedParts } from "../piece.ts";
import { annotatedGrid } from "./annotation.ts";
import { inferredGrid } from "./infer.ts";

/** `beatAnnotation` is the text of a `beat_midi.txt` that lies beside the piece's file. */
export function findGrid(piece: Piece, barlines: Barlines, beatAnnotation?: string): Grid {
  if (barlines === "file") return writtenGrid(piece);
  if (beatAnnotation !== undefined) return annotatedGrid(piece, beatAnnotation);
  const isPrinted = piece.downbeats?.length;
  return isPrinted || !pitchedParts(piece).length ? writtenGrid(piece) : inferredGrid(piece);
}
