// A member of an archive, and the content of a zip's.
import { crc32, createInflateRaw } from "node:zlib";
import {
  type ByteSource,
  damaged,
  inMemory,
  type Member,
  packedRange,
  unpack,
} from "../../formats/archive.ts";
import {
  CHUNK_BYTES,
  type Chunks,
  type Content,
  chunksOf,
  fromSource,
  fromStream,
  through,
} from "./content.ts";

export interface Archived {
  readonly name: string;
  /** Its size as stated, where the archive's directory has not told it before. */
  readonly bytes?: number;
  /** It can be opened only until the next is asked for. */
  open(): Promise<Content>;
}

async function* unpacked(source: ByteSource, member: Member): Chunks {
  const { from, to, isDeflated } = packedRange(source, member);
  const packed = chunksOf(source, from, to);
  let crc = 0;
  let bytes = 0;
  for await (const chunk of isDeflated
    ? through(packed, createInflateRaw({ chunkSize: CHUNK_BYTES }))
    : packed) {
    crc = crc32(chunk, crc);
    bytes += chunk.length;
    if (bytes > member.bytes) throw damaged();
    yield chunk;
  }
  if (crc !== member.crc) throw damaged();
}

const SMALL_BYTES = 2 ** 18;

export async function zippedContent(source: ByteSource, member: Member): Promise<Content> {
  if (member.bytes <= SMALL_BYTES) return fromSource(inMemory(await unpack(source, member)));
  return fromStream(unpacked(source, member));
}
