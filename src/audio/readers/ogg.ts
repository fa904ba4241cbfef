// Ogg's pages, by RFC 3533. Each link of a chain gets a decoder of its own, as its rate may differ.
import { type ByteSource, inMemory } from "../../formats/archive.ts";
import { soundKindOf } from "../../formats/sound.ts";
import { CHUNK_BYTES, Codec, type CodecName, chunksOf, END, type Read, viewAt } from "./codec.ts";

const CODECS: Readonly<Record<string, CodecName>> = { ogg: "vorbis", opus: "opus", oga: "flac" };
const HEADER_BYTES = 27;
const FIRST_PAGE = 2;
/** Only pictures make a longer packet, and the decoders gather one in quadratic time. */
const LONGEST_PACKET = 2 ** 17;
const MOST_LINKS = 1000;
const MOST_BROKEN = 1000;

const CHECKSUMS = Int32Array.from({ length: 256 }, (_, byte) => {
  let sum = byte << 24;
  for (let bit = 0; bit < 8; bit++) sum = (sum << 1) ^ (sum < 0 ? 0x04c11db7 : 0);
  return sum;
});

function isIntact(page: Buffer): boolean {
  let sum = 0;
  for (let i = 0; i < page.length; i++)
    sum = (sum << 8) ^ CHECKSUMS[(sum >>> 24) ^ (i >= 22 && i < 26 ? 0 : page[i]!)]!;
  return sum === page.readInt32LE(22);
}

const lengthsIn = (page: Buffer) => page.subarray(HEADER_BYTES, HEADER_BYTES + page[26]!);

/** Junk between pages is passed over. Their numbers tell whether it stands for any. */
function* pagesIn(file: ByteSource, from: number): Generator<Buffer | "damage" | "cut"> {
  for (let at = from, broken = 0; at + HEADER_BYTES <= file.size; ) {
    const head = viewAt(file, at, 512);
    const start = head.indexOf("OggS");
    if (start) {
      at += start < 0 ? head.length - 3 : start;
      continue;
    }
    const length = lengthsIn(head).reduce((sum, each) => sum + each, HEADER_BYTES + head[26]!);
    const page = viewAt(file, at, length);
    const isWhole = isIntact(page);
    if (isWhole) yield page;
    else if (++broken > MOST_BROKEN) throw new Error("it is damaged throughout");
    else yield at + length > file.size ? "cut" : "damage";
    at += isWhole ? length : HEADER_BYTES;
  }
}

export async function* oggIn(file: ByteSource, from: number): AsyncGenerator<Read> {
  let codec: Codec | undefined;
  let held: Buffer[] = [];
  let [heldBytes, packetBytes, number, links] = [0, 0, 0, 0];
  function* release(...end: (typeof END)[]): Generator<Read> {
    const bytes = inMemory(Buffer.concat(held));
    if (codec) yield* codec.decode([...chunksOf(bytes, 0), ...end]);
    [held, heldBytes] = [[], 0];
  }
  try {
    for (const page of pagesIn(file, from)) {
      if (typeof page === "string") {
        yield* release();
        yield page;
        continue;
      }
      if (page[5]! & FIRST_PAGE) {
        if (codec && !number) throw new Error("it has several streams at once");
        yield* release(END);
        const name = CODECS[(await soundKindOf(page)) ?? ""];
        if (!name || ++links > MOST_LINKS) throw new Error("it has a stream of another kind");
        codec?.free();
        codec = await Codec.open(name);
      } else if (number && page.readUInt32LE(18) !== number + 1) {
        yield* release();
        yield "damage";
      }
      number = page.readUInt32LE(18);
      packetBytes = lengthsIn(page).every((each) => each === 255) ? packetBytes + page.length : 0;
      if (packetBytes > LONGEST_PACKET) continue;
      held.push(page);
      heldBytes += page.length;
      if (heldBytes >= 16 * CHUNK_BYTES) yield* release();
    }
    yield* release(END);
  } finally {
    codec?.free();
  }
}
