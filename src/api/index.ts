export type { Progress, RunOptions, Skipped } from "../catalogue/run.ts";
export { readPieces } from "../formats/index.ts";
export { InputError } from "../music/errors.ts";
export type { Notes, Quarters } from "../music/notes.ts";
export type { Meter, Part, Piece, Tempo } from "../music/piece.ts";
