// A sound file as one channel at one rate, a stretch at a time, so that memory stays flat.
import { InputError } from "../base/errors.ts";
import { hasTag } from "../formats/bytes.ts";
import { soundKindOf } from "../formats/sound.ts";
import { clock } from "../music/seconds.ts";
import { type Decoded, type Read, type SoundFile, secondsOf, viewAt } from "./readers/codec.ts";
import { flacIn } from "./readers/flac.ts";
import { mp3In } from "./readers/mp3.ts";
import { oggIn } from "./readers/ogg.ts";
import { wavIn } from "./readers/wav.ts";
import { resampling } from "./resample.ts";
import type { Sink } from "./windows.ts";

export type { SoundFile } from "./readers/codec.ts";

const MOST_MINUTES = 30;
const RATES = { least: 1000, most: 768_000 };
const HEAD_BYTES = 4100;
const MOST_TAGS = 100;

const READERS: Partial<Record<string, typeof wavIn>> = {
  WAV: wavIn,
  MP3: mp3In,
  MP2: mp3In,
  FLAC: flacIn,
  Ogg: oggIn,
};

/** Other kinds are named by their extension, in capitals. */
const NAMES: Partial<Record<string, string>> = {
  ogg: "Ogg",
  oga: "Ogg",
  opus: "Ogg",
  aif: "AIFF",
  asf: "WMA",
  webm: "WebM",
};

const GET_FFMPEG =
  'Get it with "brew install ffmpeg", "sudo apt install ffmpeg" or "winget install ffmpeg"';

/** Where the sound begins: ID3 tags may stand before any kind of it. */
function afterTags(file: SoundFile): number {
  let at = 0;
  for (let tags = 0; tags < MOST_TAGS; tags++) {
    const head = viewAt(file, at, 10);
    if (!hasTag(head, 0, "ID3")) break;
    const size = head.subarray(6).reduce((sum, byte) => 128 * sum + (byte & 127), 0);
    at = Math.min(at + size + (head[5]! & 16 ? 20 : 10), file.size);
  }
  return at;
}

/** Where no signature shows it, as in a cut from a stream, its tag or its name does. */
async function kindOf(file: SoundFile, start: number): Promise<string> {
  const named = start ? "mp3" : /\.(\w{2,4})$/.exec(file.name ?? file.path ?? "")?.[1];
  const kind = (await soundKindOf(viewAt(file, start, HEAD_BYTES))) ?? named?.toLowerCase();
  return kind ? (NAMES[kind] ?? kind.toUpperCase()) : "sound";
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

/** Takes sound at any rate, in any number of channels. */
class Pourer {
  seconds = 0;
  readonly #rate: number;
  readonly #sink: Sink;
  readonly #mixed = mixer();
  #current: { rate: number; sink: Sink } | undefined;

  constructor(rate: number, sink: Sink) {
    this.#rate = rate;
    this.#sink = sink;
  }

  pour(sound: Decoded): void {
    const { channelData, sampleRate } = sound;
    if (!channelData[0]?.length) return;
    if (!(sampleRate >= RATES.least && sampleRate <= RATES.most))
      throw new InputError(`it is damaged: it claims ${sampleRate} samples a second`);
    this.seconds += secondsOf(sound);
    if (this.seconds > 60 * MOST_MINUTES + 1)
      throw new InputError(`it is too long: the limit is ${MOST_MINUTES} minutes for a recording`);
    // Files that were joined may change their rate midway.
    if (this.#current?.rate !== sampleRate) {
      this.#current?.sink.end();
      const sink = resampling(sampleRate, this.#rate, { ...this.#sink, end() {} });
      this.#current = { rate: sampleRate, sink };
    }
    this.#current.sink.push(this.#mixed(channelData));
  }

  end(): void {
    this.#current?.sink.end();
    this.#sink.end();
  }
}

const needsFfmpeg = (kind: string) =>
  READERS[kind]
    ? `it is ${kind}, but holds no sound that can be read without ffmpeg on the PATH. ${GET_FFMPEG}`
    : `it is ${kind}, which needs ffmpeg on the PATH. ${GET_FFMPEG}, or save the sound as WAV, MP3 or FLAC`;

/** A decoder's fault ends its sound, like any other sign. */
async function* orFailure(reads: AsyncIterable<Read>): AsyncGenerator<Read | "failure"> {
  try {
    yield* reads;
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) throw error;
    yield "failure";
  }
}

/**
 * Pours a file's sound into `sink` until it ends or `hasEnough`. Gives its kind, how many seconds
 * were poured, and why some is missing, if any is. Where a reader here fails or meets damage, ffmpeg
 * goes on from that second, and keeps the rest in time.
 */
export async function decode(file: SoundFile, rate: number, sink: Sink, hasEnough = () => false) {
  const start = afterTags(file);
  const kind = await kindOf(file, start);
  const pourer = new Pourer(rate, sink);
  const reader = READERS[kind];
  const ffmpeg = () => import("./readers/ffmpeg.ts");
  let partial: string | undefined;
  let hasFailed = !reader;
  for await (const read of reader ? orFailure(reader(file, start)) : []) {
    if (typeof read !== "string") pourer.pour(read);
    else if (read === "cut") partial ??= "it is cut off";
    else if (read === "failure") hasFailed = true;
    else if (!partial) {
      partial = `its sound is damaged near ${clock(pourer.seconds)}`;
      hasFailed = (await ffmpeg()).hasFfmpeg();
    }
    if (hasFailed || hasEnough()) break;
  }
  if (hasFailed || !pourer.seconds) {
    if (pourer.seconds) partial ??= `its sound is damaged or cut off near ${clock(pourer.seconds)}`;
    let poured = Math.round(pourer.seconds * rate);
    for await (const read of (await ffmpeg()).throughFfmpeg(file, rate)) {
      if (read === "absent") {
        if (!pourer.seconds) throw new InputError(needsFfmpeg(kind));
        partial += "; with ffmpeg on the PATH, what follows would be heard too";
      } else if (typeof read === "string") {
        partial ??= read === "cut" ? "it is cut off" : "its sound is damaged";
      } else {
        const skipped = Math.min(poured, read.channelData[0]?.length ?? 0);
        poured -= skipped;
        pourer.pour({ ...read, channelData: read.channelData.map((all) => all.subarray(skipped)) });
      }
      if (hasEnough()) break;
    }
  }
  if (!pourer.seconds) throw new InputError(`it is ${kind}, but holds no sound that can be read`);
  pourer.end();
  return { kind, seconds: pourer.seconds, partial };
}
