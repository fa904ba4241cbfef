// The decoders from npm, kept within a limit of time, and from printing. Their WASM memory is fixed.
import { createContext, Script } from "node:vm";
import type { ByteSource } from "../../formats/archive.ts";

export interface SoundFile extends ByteSource {
  /** Where it lies, if it is a file of its own. */
  readonly path?: string;
  /** What the user calls it. */
  readonly name?: string;
}

export interface Decoded {
  readonly channelData: Float32Array[];
  readonly sampleRate: number;
}

interface Sound extends Decoded {
  /** The decoder tried to print something. */
  readonly hasComplaint: boolean;
}

/** As the last chunk, it gives what the decoder still holds. */
export const END = undefined;
type Chunk = Uint8Array | typeof END;

interface Decoder {
  decode(bytes: Uint8Array): Decoded;
  flush?(): Decoded;
  free(): void;
}

const DECODERS = {
  wav: () => import("@audio/decode-wav"),
  mp3: () => import("@audio/decode-mp3"),
  flac: () => import("@audio/decode-flac"),
  vorbis: () => import("@audio/decode-vorbis"),
  opus: () => import("@audio/decode-opus"),
};

export type CodecName = keyof typeof DECODERS;

/** Small, since a few bytes of compressed silence last for seconds. */
export const CHUNK_BYTES = 16_384;
/** Each turn starts a timer's thread, so it takes several chunks. They need some tens of milliseconds. */
const TURN = { chunks: 16, samples: 2 ** 19, mostMs: 10_000 };
/** A decoder that prints more on one chunk is going round in circles. */
const MOST_COMPLAINTS = 200;

let timer: { script: Script; context: { step?: () => unknown } } | undefined;

/** Throws if `step` takes too long, even inside WASM. */
function inTime<T>(step: () => T): T {
  timer ??= { script: new Script("step()"), context: createContext() };
  timer.context.step = step;
  return timer.script.runInContext(timer.context, { timeout: TURN.mostMs });
}

export class Codec {
  readonly #decoder: Decoder;

  private constructor(decoder: Decoder) {
    this.#decoder = decoder;
  }

  static async open(name: CodecName): Promise<Codec> {
    return new Codec(await (await DECODERS[name]()).decoder());
  }

  /** Moves chunks from `waiting`, and their sound into `sounds`, for as long as one turn lasts. */
  #turn(waiting: Chunk[], sounds: Sound[]): void {
    const { log, warn, error } = console;
    let complaints = 0;
    const count = () => {
      if (++complaints > MOST_COMPLAINTS) throw new Error("the decoder cannot go on");
    };
    Object.assign(console, { log: count, warn: count, error: count });
    try {
      inTime(() => {
        for (let samples = 0; waiting.length && samples < TURN.samples; complaints = 0) {
          const chunk = waiting.shift();
          // The decoders count on `slice` to copy, which a Buffer's does not.
          const sound = chunk
            ? this.#decoder.decode(new Uint8Array(chunk))
            : this.#decoder.flush?.();
          const { channelData = [], sampleRate = 0 } = sound ?? {};
          sounds.push({ channelData, sampleRate, hasComplaint: complaints > 0 });
          samples += channelData.length * (channelData[0]?.length ?? 0);
        }
      });
    } finally {
      Object.assign(console, { log, warn, error });
    }
  }

  /** The sound of each chunk. After a fault, the decoder cannot go on. */
  *decode(chunks: Iterable<Chunk>): Generator<Sound> {
    const rest = chunks[Symbol.iterator]();
    const waiting: Chunk[] = [];
    for (;;) {
      while (waiting.length < TURN.chunks) {
        const { done, value } = rest.next();
        if (done) break;
        waiting.push(value);
      }
      if (!waiting.length) return;
      const sounds: Sound[] = [];
      try {
        this.#turn(waiting, sounds);
      } finally {
        yield* sounds;
      }
    }
  }

  free(): void {
    try {
      this.#decoder.free();
    } catch {
      // One that was stopped midway has nothing in order to free.
    }
  }
}

/** What a reader gives in turn: sound, or a sign that some is missing here. */
export type Read = Decoded | "damage" | "cut";

export const secondsOf = ({ channelData, sampleRate }: Decoded): number =>
  (channelData[0]?.length ?? 0) / (sampleRate || 1);

/** One decoder's sound for a header and the chunks after it. */
export async function* decoded(
  name: CodecName,
  header: Uint8Array,
  chunks: Iterable<Uint8Array>,
): AsyncGenerator<Decoded> {
  const codec = await Codec.open(name);
  function* all() {
    yield header;
    yield* chunks;
    yield END;
  }
  try {
    yield* codec.decode(all());
  } finally {
    codec.free();
  }
}

export function* chunksOf(file: ByteSource, from: number, to = file.size, bytes = CHUNK_BYTES) {
  for (let at = from; at < to; at += bytes) yield file.read(at, Math.min(bytes, to - at));
}

/** Some bytes of a file as numbers. Past its end they are 0. */
export function viewAt(file: ByteSource, at: number, length: number): Buffer {
  const view = Buffer.alloc(length);
  if (at < file.size) view.set(file.read(at, Math.min(length, file.size - at)));
  return view;
}
