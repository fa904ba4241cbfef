// A sound file as one channel at one rate, a stretch at a time, so that memory stays flat.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../base/errors.ts";
import type { ByteSource } from "../formats/archive.ts";
import { findTag, hasTag } from "../formats/bytes.ts";
import { soundKindOf } from "../formats/sound.ts";
import { resampling } from "./resample.ts";
import type { Sink } from "./windows.ts";

export interface SoundFile extends ByteSource {
  /** Where it lies, if it is a file of its own. */
  readonly path?: string;
}

const MOST_MINUTES = 30;
const RATES = { least: 1000, most: 768_000 };
const HEAD_BYTES = 512;
/** Small, since a few bytes of compressed silence last for seconds. */
const CHUNK_BYTES = 16_384;

interface Decoded {
  readonly channelData: Float32Array[];
  readonly sampleRate: number;
}

interface Decoder {
  decode(bytes: Uint8Array): Decoded;
  flush?(): Decoded;
  free(): void;
}

const decoders = {
  wav: () => import("@audio/decode-wav"),
  mp3: () => import("@audio/decode-mp3"),
  flac: () => import("@audio/decode-flac"),
  vorbis: () => import("@audio/decode-vorbis"),
  opus: () => import("@audio/decode-opus"),
};

/** Where the sound begins: an ID3 tag may stand before any kind of it. */
function afterTag(file: ByteSource): number {
  const head = file.read(0, 10);
  if (!hasTag(head, 0, "ID3")) return 0;
  const size = head.subarray(6).reduce((sum, byte) => 128 * sum + (byte & 127), 0);
  return Math.min(size + (head[5]! & 16 ? 20 : 10), file.size);
}

function codecOf(kind: string, head: Uint8Array): keyof typeof decoders | undefined {
  if (kind === "MP3") return "mp3";
  if (kind === "FLAC") return "flac";
  if (kind === "WAV") return hasTag(head, 0, "RIFF") ? "wav" : undefined;
  if (kind !== "Ogg") return undefined;
  const first = 27 + head[26]!;
  if (hasTag(head, first, "OpusHead")) return "opus";
  if (hasTag(head, first, "\x7fFLAC")) return "flac";
  return findTag(head, "\x01vorbis") === first ? "vorbis" : undefined;
}

function* chunksOf(file: ByteSource, from: number) {
  for (let at = from; at < file.size; at += CHUNK_BYTES) yield file.read(at, CHUNK_BYTES);
}

async function* converted(file: SoundFile, kind: string, rate: number) {
  const { throughFfmpeg } = await import("./ffmpeg.ts");
  if (file.path) return yield* throughFfmpeg(resolve(file.path), kind, rate);
  // An MP4 file may have its index at the end, so it cannot go through a pipe.
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  try {
    writeFileSync(join(folder, "sound"), file.read(0, file.size));
    yield* throughFfmpeg(join(folder, "sound"), kind, rate);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A damaged file of floats may hold anything. */
const sane = (sample: number) => (Math.abs(sample) < 1e6 ? sample : 0);

/** Mixes channels to one. A channel that was wired the wrong way round, and would cancel the first, is turned. */
function mixer() {
  const agreement: number[] = [];
  return (channels: readonly Float32Array[]): Float32Array => {
    const first = channels[0]!;
    const mono = new Float32Array(first.length);
    for (const [c, channel] of channels.entries()) {
      let sum = 0;
      // Only a channel that is nearly the first's opposite counts against it.
      for (let i = 0; i < mono.length; i += 8)
        sum += sane(first[i]!) * sane(channel[i]! + first[i]! / 2);
      agreement[c] = (agreement[c] ?? 0) + sum;
      const gain = (agreement[c]! < 0 ? -1 : 1) / channels.length;
      for (let i = 0; i < mono.length; i++) mono[i]! += gain * sane(channel[i]!);
    }
    return mono;
  };
}

/**
 * Pours a file's sound into `sink` until it ends, is cut off, or `hasEnough`. Gives its kind, and
 * how many seconds were poured.
 */
export async function decode(file: SoundFile, rate: number, sink: Sink, hasEnough = () => false) {
  const start = afterTag(file);
  const head = file.read(start, HEAD_BYTES);
  const kind = soundKindOf(head) ?? "MP3";
  const codec = codecOf(kind, head);
  const decoder: Decoder = await (await decoders[codec ?? "wav"]()).decoder();
  const mixed = mixer();
  let seconds = 0;
  let current: { rate: number; sink: Sink } | undefined;
  function pour({ channelData, sampleRate }: Decoded): void {
    if (!channelData[0]?.length) return;
    if (!(sampleRate >= RATES.least && sampleRate <= RATES.most))
      throw new InputError(`it is damaged: it claims ${sampleRate} samples a second`);
    seconds += channelData[0].length / sampleRate;
    if (seconds > 60 * MOST_MINUTES + 1)
      throw new InputError(`it is too long: the limit is ${MOST_MINUTES} minutes for a recording`);
    // Files that were joined may change their rate midway.
    if (current?.rate !== sampleRate) {
      current?.sink.end();
      current = { rate: sampleRate, sink: resampling(sampleRate, rate, { ...sink, end() {} }) };
    }
    current.sink.push(mixed(channelData));
  }
  let fault = "";
  /** What comes before a fault is kept. */
  function attempt(step: () => Decoded | undefined): Decoded | undefined {
    try {
      return step();
    } catch (error) {
      fault ||= ` (${(error as Error).message})`;
    }
  }
  try {
    for await (const chunk of codec ? chunksOf(file, start) : converted(file, kind, rate)) {
      // The decoders count on `slice` to copy, which a Buffer's does not.
      const decoded = attempt(() => decoder.decode(new Uint8Array(chunk)));
      if (decoded) pour(decoded);
      if (!decoded || hasEnough()) break;
    }
    const rest = attempt(() => decoder.flush?.());
    if (rest) pour(rest);
  } finally {
    decoder.free();
  }
  if (!current) throw new InputError(`it is ${kind}, but holds no sound that can be read${fault}`);
  current.sink.end();
  sink.end();
  return { kind, seconds, isDamaged: fault !== "" };
}
