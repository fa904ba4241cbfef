// The members of a tar or a zip archive, one after another.
import { crc32, createInflateRaw } from "node:zlib";
import type { ParsedTarEntry } from "modern-tar";
import { NotMusicError } from "../../base/errors.ts";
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
  /** It can be opened only until the next is asked for. */
  open(): Promise<Content>;
}

const streamOf = (chunks: Chunks): ReadableStream<Uint8Array> => {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await iterator.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
};

export async function* tarMembers({ chunks }: Content): AsyncGenerator<Archived> {
  const { createTarDecoder } = await import("modern-tar");
  const entries = streamOf(chunks).pipeThrough(createTarDecoder({ strict: true }));
  for await (const { header, body } of entries as unknown as AsyncIterable<ParsedTarEntry>) {
    const reader = body.getReader();
    const name = header.name.replace(/^(\.?\/)+/, "");
    if (header.type === "file") {
      const next = () => reader.read() as Promise<IteratorResult<Uint8Array>>;
      yield { name, open: () => fromStream({ [Symbol.asyncIterator]: () => ({ next }) }) };
    } else if (header.type === "link" || header.type === "symlink") {
      yield {
        name,
        open: () => Promise.reject(new NotMusicError(`it is a link to ${header.linkname}`)),
      };
    }
    // To cancel a body that is already whole would cancel the next one too.
    while (!(await reader.read()).done);
  }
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
