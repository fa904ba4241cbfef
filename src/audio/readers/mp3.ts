import type { ByteSource } from "../../formats/archive.ts";
import { CHUNK_BYTES, Codec, chunksOf, type Read, secondsOf, viewAt } from "./codec.ts";

/** Junk after the last frame may pass for a frame or two, but not for this much. */
const LEAST_SECONDS = 0.5;
const [HAS_FRAMES, HAS_BYTES] = [1, 2];

/** The size that the first frame's Xing header gives the stream, or 0. */
function statedBytes(file: ByteSource, from: number): number {
  const frame = viewAt(file, from, 64);
  const at = frame.toString("latin1", 0, 44).search(/Xing|Info/);
  const flags = at < 0 ? 0 : frame.readUInt32BE(at + 4);
  return flags & HAS_BYTES ? frame.readUInt32BE(at + (flags & HAS_FRAMES ? 12 : 8)) : 0;
}

/** Bytes that are no frames are damage only between sound: a stream may be cut anywhere, and tags follow it. */
export async function* mp3In(file: ByteSource, from: number, to = file.size): AsyncGenerator<Read> {
  let hasBegun = false;
  let sinceJunk: number | undefined;
  // Where a decoder gives up, another starts at the next chunk.
  for (let at = from; at < to; at += CHUNK_BYTES) {
    const codec = await Codec.open("mp3");
    try {
      for (const sound of codec.decode(chunksOf(file, at, to))) {
        at += CHUNK_BYTES;
        if (sinceJunk !== undefined) sinceJunk += secondsOf(sound);
        else if (hasBegun && sound.hasComplaint) sinceJunk = 0;
        if (sinceJunk !== undefined && sinceJunk > LEAST_SECONDS) yield "damage";
        hasBegun ||= secondsOf(sound) > 0;
        yield sound;
      }
    } catch (error) {
      // The disk, or the limit of time.
      if ((error as NodeJS.ErrnoException).code) throw error;
      if (hasBegun) sinceJunk ??= 0;
    } finally {
      codec.free();
    }
  }
  if (0.99 * statedBytes(file, from) > to - from) yield "cut";
}
