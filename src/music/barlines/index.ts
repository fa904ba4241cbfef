import { type Grid, writtenGrid } from "../grid.ts";
import type { Piece } from "../piece.ts";
import { annotatedGrid } from "./annotation.ts";

export type Barlines = "auto" | "file";

/** `beatAnnotation` is the text of a `beat_midi.txt` that lies beside the piece's file. */
export function findGrid(piece: Piece, barlines: Barlines, beatAnnotation?: string): Grid {
  if (barlines === "auto" && beatAnnotation !== undefined) {
    return annotatedGrid(piece, beatAnnotation);
  }
  return writtenGrid(piece);
}
