// The bytes of a file, or of a member of an archive, which may be too many to hold.
import { randomUUID } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline, Readable, type Transform } from "node:stream";
import { type ByteSource, inMemory } from "../../formats/archive.ts";
import { HEAD_BYTES } from "../../formats/bytes.ts";
import { sourceOf } from "../bytes.ts";

export type Chunks = AsyncIterable<Uint8Array>;

export interface Content {
  /** Enough to tell its format. If it is shorter than `HEAD_BYTES`, it is all. */
  readonly head: Uint8Array;
  /** From the start, and only once. */
  readonly chunks: Chunks;
  /** Present where it can be read in any order. */
  readonly source?: ByteSource;
}

export const CHUNK_BYTES = 2 ** 16;

export async function* chunksOf(source: ByteSource, from = 0, to = source.size): Chunks {
  for (let at = from; at < to; at += CHUNK_BYTES) {
    yield source.read(at, Math.min(CHUNK_BYTES, to - at));
  }
}

export const fromSource = (source: ByteSource): Content => ({
  head: source.read(0, Math.min(HEAD_BYTES, source.size)),
  chunks: chunksOf(source),
  source,
});

/** In a buffer of their own, since a thread is sent the whole buffer that bytes lie in. */
export function joined(chunks: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Takes given numbers of bytes from a stream. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #spare: Uint8Array = new Uint8Array();

  constructor(chunks: Chunks) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Fewer only at the end. */
  async take(length: number): Promise<Uint8Array> {
    const taken: Uint8Array[] = [];
    for (let left = length; left > 0; ) {
      if (!this.#spare.length) {
        const { done, value } = await this.#chunks.next();
        if (done) break;
        this.#spare = value;
      }
      taken.push(this.#spare.subarray(0, left));
      this.#spare = this.#spare.subarray(left);
      left -= taken.at(-1)!.length;
    }
    return joined(taken);
  }

  /** `first`, and then all that has not been taken. */
  async *rest(first: Uint8Array): Chunks {
    yield first;
    if (this.#spare.length) yield this.#spare;
    yield* { [Symbol.asyncIterator]: () => this.#chunks };
  }
}

export async function fromStream(chunks: Chunks): Promise<Content> {
  const reader = new ByteReader(chunks);
  const head = await reader.take(HEAD_BYTES);
  return head.length < HEAD_BYTES
    ? fromSource(inMemory(head))
    : { head, chunks: reader.rest(head) };
}

/** A fault on either side comes out of the result. */
export const through = (chunks: Chunks, transform: Transform): Chunks =>
  pipeline(Readable.from(chunks, { objectMode: false }), transform, () => {});

const MOST_HELD_BYTES = 2 ** 24;

/** A zip or a Parquet file is read from its end, so a large one in an archive goes to disk first. */
export async function* withSource<T>(
  { source, chunks }: Content,
  use: (source: ByteSource) => AsyncIterable<T>,
): AsyncGenerator<T> {
  if (source) return yield* use(source);
  const reader = new ByteReader(chunks);
  const start = await reader.take(MOST_HELD_BYTES);
  if (start.length < MOST_HELD_BYTES) return yield* use(inMemory(start));
  const path = join(tmpdir(), `reprise-${randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  try {
    // Without a name, it is gone however the process ends.
    rmSync(path);
    for await (const chunk of reader.rest(start)) writeFileSync(file, chunk);
    yield* use(sourceOf(file));
  } finally {
    closeSync(file);
  }
}
