// The bytes of a file, or of a member of an archive, which may be too many to hold.
import { randomUUID } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Transform } from "node:stream";
import { type ByteSource, inMemory } from "../../formats/archive.ts";
import { HEAD_BYTES } from "../../formats/bytes.ts";
import { sourceOf } from "../bytes.ts";

export type Chunks = AsyncIterable<Uint8Array>;

export interface Content {
  /** Enough to tell its format. */
  readonly head: Uint8Array;
  /** From the start, and only once. */
  readonly chunks: Chunks;
  /** Present where it can be read in any order. */
  readonly source?: ByteSource;
  /** Present where it is a file of its own. */
  readonly path?: string;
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
  #breakage: unknown;

  constructor(chunks: Chunks) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Whether the stream has broken, which the next call that needs more of it throws. */
  get isBroken(): boolean {
    return !!this.#breakage;
  }

  async #pass(length: number, use?: (bytes: Uint8Array) => void): Promise<number> {
    let passed = 0;
    while (passed < length) {
      if (!this.#spare.length) {
        if (this.#breakage && !passed) throw this.#breakage;
        if (this.#breakage) break;
        try {
          const { done, value } = await this.#chunks.next();
          if (done) break;
          this.#spare = value;
        } catch (error) {
          this.#breakage = error;
        }
      }
      const bytes = this.#spare.subarray(0, length - passed);
      this.#spare = this.#spare.subarray(bytes.length);
      passed += bytes.length;
      use?.(bytes);
    }
    return passed;
  }

  /** Fewer only at the end, or before a break. */
  async take(length: number): Promise<Uint8Array> {
    const taken: Uint8Array[] = [];
    await this.#pass(length, (bytes) => taken.push(bytes));
    return joined(taken);
  }

  /** Throws at a break, so that no part passes for the whole. */
  async takeAll(most: number): Promise<Uint8Array> {
    const bytes = await this.take(most);
    if (this.#breakage) throw this.#breakage;
    return bytes;
  }

  /** Gives how many bytes there were to pass over. */
  skip(length: number): Promise<number> {
    return this.#pass(length);
  }

  /** `first`, and then all that has not been taken. */
  async *rest(first: Uint8Array): Chunks {
    yield first;
    if (this.#spare.length) yield this.#spare;
    if (this.#breakage) throw this.#breakage;
    yield* { [Symbol.asyncIterator]: () => this.#chunks };
  }
}

export async function fromStream(chunks: Chunks): Promise<Content> {
  const reader = new ByteReader(chunks);
  const head = await reader.take(HEAD_BYTES);
  return head.length < HEAD_BYTES && !reader.isBroken
    ? fromSource(inMemory(head))
    : { head, chunks: reader.rest(head) };
}

/** All that comes out before a fault on either side, which a pipeline would drop, and then the fault. */
export async function* through<T = Uint8Array>(
  chunks: Chunks,
  transform: Transform,
): AsyncGenerator<T> {
  const output: T[] = [];
  let wake = () => {};
  let fault: unknown;
  transform.on("data", (each) => output.push(each)).on("close", () => wake());
  transform.on("error", (error) => {
    fault = error;
  });
  const step = (act: (done: () => void) => void) =>
    new Promise<void>((resolve) => {
      wake = resolve;
      if (transform.closed) resolve();
      else act(resolve);
    });
  try {
    try {
      for await (const chunk of chunks) {
        // The transform works on this chunk while the last one's output is used.
        const ready = output.splice(0);
        const written = step((done) => transform.write(chunk, done));
        yield* ready;
        await written;
        if (transform.destroyed) break;
      }
      await step(() => transform.end());
    } catch (error) {
      fault = error;
    }
    yield* output;
    if (fault) throw fault;
  } finally {
    transform.destroy();
  }
}

const MOST_HELD_BYTES = 2 ** 24;

/** A zip or a Parquet file is read from its end, so a large one in an archive goes to disk first. */
export async function* withSource<T>(
  { source, chunks }: Content,
  use: (source: ByteSource) => AsyncIterable<T>,
): AsyncGenerator<T> {
  if (source) return yield* use(source);
  const reader = new ByteReader(chunks);
  const start = await reader.takeAll(MOST_HELD_BYTES);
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
