// Offsets are those of RFC 9639, section 8. The decoder is not given the pictures and tags, and
// falls silent at a frame with a wrong checksum.
import type { ByteSource } from "../../formats/archive.ts";
import { CHUNK_BYTES, chunksOf, decoded, type Read, secondsOf, viewAt } from "./codec.ts";

/** The signature and the STREAMINFO block. */
const HEADER_BYTES = 42;
const LAST_BLOCK = 128;
const MOST_BLOCKS = 10_000;
const LARGEST_FRAME = 2 ** 20;

export async function* flacIn(file: ByteSource, from: number): AsyncGenerator<Read> {
  const header = viewAt(file, from, HEADER_BYTES);
  let at = from + 4;
  for (let isLast = false, blocks = 0; !isLast; blocks++) {
    if (at >= file.size || blocks > MOST_BLOCKS) throw new Error("its header never ends");
    const block = viewAt(file, at, 4);
    isLast = block[0]! >= LAST_BLOCK;
    at += 4 + block.readUIntBE(1, 3);
  }
  header[4] = LAST_BLOCK;
  const stated = header.readUIntBE(21, 5) % 2 ** 36;
  let [samples, silentBytes] = [0, 0];
  for await (const sound of decoded("flac", header, chunksOf(file, at))) {
    samples += sound.channelData[0]?.length ?? 0;
    silentBytes = secondsOf(sound) ? 0 : silentBytes + CHUNK_BYTES;
    if (silentBytes > LARGEST_FRAME) break;
    yield sound;
  }
  // A tag after the last frame hides that one.
  const isShort = stated
    ? stated - samples > header.readUInt16BE(10)
    : silentBytes > 3 * CHUNK_BYTES;
  if (isShort) throw new Error("a frame is damaged or cut off");
}
