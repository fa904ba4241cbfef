// A RIFF file's chunks. The decoder is given only the format and the sound, since it loses its way
// at a chunk of odd length.
import type { ByteSource } from "../../formats/archive.ts";
import { chunksOf, decoded, type Read, viewAt } from "./codec.ts";
import { mp3In } from "./mp3.ts";

const CODING = { pcm: 1, msAdpcm: 2, imaAdpcm: 0x11, mp3: 0x55, extensible: 0xfffe };
/** A writer that cannot seek states a size of 0, or one near 2 or 4 GB. */
const isUnknown = (size: number) => !size || size % 2 ** 31 > 2 ** 31 - 2 ** 17 || size === 2 ** 31;
const LONGEST_FORMAT = 1024;
const MOST_CHANNELS = 64;
const MOST_CHUNKS = 10_000;
/** Nothing here unpacks to more than a few times its size. */
const CHUNK_BYTES = 2 ** 16;

/** Throws where the format's numbers disagree, since they size the decoder's arrays. */
function headerFor(format: Buffer, coding: number): Buffer {
  const [channels, block] = [format.readUInt16LE(2), format.readUInt16LE(12)];
  // Samples of 12 or 20 bits lie in whole bytes, at the top.
  if (coding === CODING.pcm) format.writeUInt16LE(8 * Math.ceil(format[14]! / 8), 14);
  const isSound = [CODING.msAdpcm, CODING.imaAdpcm].includes(coding)
    ? format.readUInt16LE(18) <= 2 * block
    : 8 * block === channels * format.readUInt16LE(14);
  if (!isSound || !block || !channels || channels > MOST_CHANNELS)
    throw new Error("its format is impossible");
  const start = Buffer.from("RIFF\0\0\0\0WAVEfmt \0\0\0\0", "latin1");
  start.writeUInt32LE(format.length, 16);
  return Buffer.concat([start, format, Buffer.from("data\0\0\0\0", "latin1")]);
}

export async function* wavIn(file: ByteSource, from: number): AsyncGenerator<Read> {
  let format: Buffer | undefined;
  for (let at = from + 12, chunks = 0; at + 8 <= file.size && chunks < MOST_CHUNKS; chunks++) {
    const head = viewAt(file, at, 8);
    const [name, size] = [head.toString("latin1", 0, 4), head.readUInt32LE(4)];
    at += 8;
    if (name === "fmt ")
      format = viewAt(file, at, LONGEST_FORMAT).fill(0, Math.min(size, LONGEST_FORMAT));
    if (name === "data" && format) {
      const to = isUnknown(size) ? file.size : Math.min(at + size, file.size);
      const coding = format.readUInt16LE(format.readUInt16LE(0) === CODING.extensible ? 24 : 0);
      if (coding === CODING.mp3) return yield* mp3In(file, at, to);
      yield* decoded("wav", headerFor(format, coding), chunksOf(file, at, to, CHUNK_BYTES));
      // Some writers count the header too.
      if (!isUnknown(size) && size > file.size) yield "cut";
      return;
    }
    at += size;
    // Not every writer pads a chunk of odd length.
    if (size % 2 && !viewAt(file, at, 1)[0]) at++;
  }
  throw new Error("it has no format, or no sound after it");
}
