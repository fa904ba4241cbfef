// Copies and samples of tracks, coded as 64 kbit/s MP3 where they are measured, with the truth about them.
import { deserialize, serialize } from "node:v8";
import { findingPeaks } from "../../src/audio/peaks.ts";
import { pick, type Random, seededRandom, shuffled } from "../../src/base/random.ts";
import { READERS } from "../../src/catalogue/versions.ts";
import { type Peaks, peaksWhere } from "../../src/music/peaks.ts";
import { decoded, ffmpeg, kept, keptSamples, MONO, RATE, type Track } from "./sound-music.ts";

function floatsOf(whole: Int16Array): Float32Array {
  const samples = new Float32Array(whole.length);
  for (let i = 0; i < whole.length; i++) samples[i] = whole[i]! / 2 ** 15;
  return samples;
}

export function hear(samples: Int16Array): Peaks {
  const sink = findingPeaks(RATE);
  sink.push(floatsOf(samples));
  sink.end();
  return sink.peaks();
}

export const peaksOf = ({ name, samples }: Pick<Track, "name" | "samples">): Peaks =>
  deserialize(kept(`peaks-${READERS.audio}/${name}`, () => serialize(hear(samples()))));

const RAW = ["-f", "f32le", ...MONO];
const bytesOf = (samples: Float32Array) => new Uint8Array(samples.slice().buffer);
const filtered = (samples: Float32Array, filter: string) =>
  new Float32Array(
    new Uint8Array(ffmpeg([...RAW, "-i", "-", "-af", filter, ...RAW], bytesOf(samples))).buffer,
  );
const rmsOf = (samples: Float32Array) =>
  Math.sqrt(samples.reduce((sum, x) => sum + x * x, 1e-12) / samples.length);
const between = (random: Random, low: number, high: number) => low + (high - low) * random();
const eitherWay = (random: Random, low: number, high: number) =>
  between(random, low, high) * pick([-1, 1], random);

function finished(samples: Float32Array, asMp3: boolean): Uint8Array {
  const gain = 0.9 / samples.reduce((most, x) => Math.max(most, Math.abs(x)), 0.9);
  if (!asMp3) return new Uint8Array(new Int16Array(samples.map((x) => 2 ** 15 * gain * x)).buffer);
  const flags = ["-af", `volume=${gain}`, "-b:a", "64k", "-f", "mp3"];
  return decoded(["-f", "mp3", "-i", "-"], ffmpeg([...RAW, "-i", "-", ...flags], bytesOf(samples)));
}

/** Some seconds of a track, at a `place` from 0 to 1, clear of its fades. */
function excerpt(track: Track, seconds: number, place: number) {
  const all = track.samples();
  const spare = Math.max(all.length - seconds * RATE, 0);
  const first = Math.floor(spare * (0.05 + 0.85 * place));
  return floatsOf(all.subarray(first, first + Math.round(seconds * RATE)));
}

/** Echoes that die away by 60 dB in 0.3 to 0.8 s and are as loud as the direct sound, a small speaker, and noise. */
function inRoom(samples: Float32Array, random: Random): Float32Array {
  const decay = between(random, 0.3, 0.8);
  const delays = Array.from({ length: 400 }, () => between(random, 0.003, 0.7 * decay));
  const gains = delays.map((delay) => pick([-1, 1], random) * 10 ** ((-3 * delay) / decay));
  const echoed = samples.slice();
  for (const [k, delay] of delays.entries()) {
    const [lag, gain] = [Math.round(delay * RATE), gains[k]! / Math.hypot(...gains)];
    for (let i = lag; i < samples.length; i++) echoed[i]! += gain * samples[i - lag]!;
  }
  const heard = filtered(echoed, "highpass=200,lowpass=6000");
  const source = `anoisesrc=color=pink:r=${RATE}:seed=${Math.floor(1e6 * random())}:d=${samples.length / RATE + 1}`;
  const noise = new Float32Array(
    new Uint8Array(ffmpeg(["-f", "lavfi", "-i", source, ...RAW])).buffer,
  );
  const gain = (rmsOf(heard) / rmsOf(noise)) * 10 ** (-between(random, 5, 15) / 20);
  return heard.map((x, i) => x + gain * noise[i]!);
}

interface Recipe {
  /** Of the source. */
  readonly seconds: number;
  readonly semitones?: number;
  /** Without it, the speed follows the pitch. */
  readonly tempo?: number;
  readonly room?: boolean;
  /** Seconds of other music as loud, under which it is stated so many times. */
  readonly under?: number;
  readonly statements?: number;
  /** Its level beside that music's. */
  readonly decibels?: number;
}

const RECIPES = {
  clip: () => ({ seconds: 8 }),
  room: () => ({ seconds: 8, room: true }),
  speed: (random) => ({
    seconds: 10,
    semitones: 12 * Math.log2(1 + eitherWay(random, 0.04, 0.25)),
  }),
  pitch: (random) => ({ seconds: 10, semitones: eitherWay(random, 1, 4), tempo: 1 }),
  tempo: (random) => ({ seconds: 10, tempo: 1 + eitherWay(random, 0.05, 0.2) }),
  apart: (random) => ({
    seconds: 10,
    semitones: eitherWay(random, 1, 4),
    tempo: 1 + eitherWay(random, 0.05, 0.2),
  }),
  once: () => ({ seconds: 4, under: 15 }),
  loop: (random) => ({ seconds: 3, semitones: between(random, -3, 3), under: 20, statements: 4 }),
  shiftedLoop: (random) => ({
    seconds: 3,
    semitones: between(random, -3, 3),
    tempo: 1,
    under: 20,
    statements: 4,
  }),
  faint: (random) => ({ seconds: 2, semitones: between(random, -3, 3), under: 10, decibels: -6 }),
} satisfies Record<string, (random: Random) => Recipe>;

export type Disguise = keyof typeof RECIPES;

function changed(samples: Float32Array, { semitones = 0, tempo }: Recipe): Float32Array {
  const pitch = 2 ** (semitones / 12);
  if (tempo === undefined)
    return semitones
      ? filtered(samples, `asetrate=${Math.round(RATE * pitch)},aresample=${RATE}`)
      : samples;
  return filtered(
    samples,
    semitones ? `rubberband=pitch=${pitch}:tempo=${tempo}` : `atempo=${tempo}`,
  );
}

function laidUnder(
  host: Float32Array,
  sample: Float32Array,
  { statements = 1, decibels = 0 }: Recipe,
  place: number,
): Float32Array {
  const length = Math.min(statements * sample.length, host.length);
  const first = Math.floor(place * (host.length - length));
  const gain =
    (10 ** (decibels / 20) * rmsOf(host.subarray(first, first + length))) / rmsOf(sample);
  for (let i = 0; i < length; i++) host[first + i]! += gain * sample[i % sample.length]!;
  return host;
}

export interface SoundQuery extends Pick<Track, "name" | "samples"> {
  readonly source: Track;
  /** The families whose sound it holds. */
  readonly families: readonly string[];
  readonly semitones: number;
  readonly tempo: number;
  readonly statements: number;
}

const lengths = new Map<Track, number>();
const secondsOf = (track: Track) =>
  lengths.get(track) ?? lengths.set(track, peaksOf(track).times.at(-1) ?? 0).get(track)!;

/** Two kinds of music in turn, for sources and for the music over them. A smaller `count` gives the first ones. */
export function queriesOf(
  tracks: readonly Track[],
  disguise: Disguise,
  count: number,
  kinds: readonly Track["kind"][] = ["record", "game"],
  asMp3 = true,
): SoundQuery[] {
  const random = seededRandom(Object.keys(RECIPES).indexOf(disguise) + 1);
  const pools = kinds.map((kind) =>
    shuffled(
      tracks.filter((track) => track.kind === kind && secondsOf(track) > 4),
      random,
    ),
  );
  return Array.from({ length: count }, (_, i) => {
    const source = pools[i % 2]![(i >> 1) % pools[i % 2]!.length]!;
    const recipe: Recipe = RECIPES[disguise](random);
    const { seconds, semitones = 0, under = 0, statements = 1 } = recipe;
    const hosts = pools[(i >> 1) % 2]!.filter(
      (track) => track.family !== source.family && secondsOf(track) >= 0.8 * under,
    );
    const host = pick(hosts, random);
    const [place, inHost, inQuery, seed] = [random(), random(), random(), 1e9 * random()];
    function make() {
      const sound = changed(excerpt(source, seconds, place), recipe);
      if (under) return laidUnder(excerpt(host, under, inHost), sound, recipe, inQuery);
      return recipe.room ? inRoom(sound, seededRandom(seed)) : sound;
    }
    const name = `${disguise}/${i}-${source.name.replace("/", "-")}`;
    return {
      name,
      samples: () => keptSamples(name, () => finished(make(), asMp3)),
      source,
      families: under ? [source.family, host.family] : [source.family],
      semitones,
      tempo: recipe.tempo ?? 2 ** (semitones / 12),
      statements,
    };
  });
}

/** Some seconds of a track's peaks, at a `place` from 0 to 1, as if they were all of it. */
export function excerptOf(peaks: Peaks, seconds: number, place: number): Peaks {
  const from = place * Math.max((peaks.times.at(-1) ?? 0) - seconds, 0);
  const part = peaksWhere(
    peaks,
    (i) => peaks.times[i]! >= from && peaks.times[i]! < from + seconds,
  );
  return { ...part, times: part.times.map((time) => time - from) };
}
