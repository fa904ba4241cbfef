import type { Piece } from "../music/piece.ts";
import { readMidi } from "./midi/read.ts";

/** Reads every piece in a file, whatever its name. Throws an `InputError` that names the cause. */
export async function readPieces(bytes: Uint8Array): Promise<Piece[]> {
  return readMidi(bytes);
}
