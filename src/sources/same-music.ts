import { holdsSameSong, unpackSong } from "../catalogue/record.ts";
import { methodsOf } from "../match/methods.ts";
import { relationOf } from "../match/same-song/relation.ts";
import { sketchOf } from "../match/same-song/sketch.ts";
import { ratePair, verdictOn } from "../match/verdict.ts";
import { pitchedParts } from "../music/piece.ts";
import { isRecording } from "../music/song.ts";

/**
 * Whether a file's record still holds the music of which something was said, though it may have been edited
 * or encoded again. A shared passage is not enough.
 */
export async function isSameMusic(fresh: Uint8Array, stored: Uint8Array): Promise<boolean> {
  if (holdsSameSong(fresh, stored)) return true;
  const [now, before] = [unpackSong(fresh), unpackSong(stored)];
  if ([before, now].every((song) => !isRecording(song) && pitchedParts(song.piece).length))
    return !["related", "none"].includes(relationOf(sketchOf(before), sketchOf(now)));
  // Drums have no sketch, and the notes that are heard in a mix differ with each encoding.
  const { level } = await verdictOn(now, before, await ratePair(methodsOf(), now, before));
  return level === "same";
}
