import type { Piece } from "../music/piece.ts";
import { NotMusicError } from "./errors.ts";
import { checkLength, checkLimit } from "./limits.ts";
import { findMidiHeader } from "./midi/chunks.ts";
import { readMidi } from "./midi/read.ts";

/** Reads every piece in a file, whatever its name. Throws an `InputError` that names the cause. */
export async function readPieces(bytes: Uint8Array): Promise<Piece[]> {
  if (findMidiHeader(bytes) < 0) throw new NotMusicError("it is not a music file");
  checkLimit("fileBytes", bytes.length);
  const piece = readMidi(bytes);
  checkLength(piece);
  return [piece];
}
