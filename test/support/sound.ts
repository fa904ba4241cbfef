// Sound made from note rows: a voice that scoops and drifts, a band, drums, and speech of a kind.
import { execFileSync, spawnSync } from "node:child_process";
import { seededRandom } from "../../src/base/random.ts";

const RATE = 22_050;

const hertz = (pitch) => 440 * 2 ** ((pitch - 69) / 12);
const endOf = (rows) => Math.max(...rows.map(([onset, length]) => onset + length));

export const silence = (seconds, rate = RATE) => new Float32Array(Math.round(seconds * rate));

/** Adds a tone whose pitch and level are functions of its own time. */
function addTone(samples, rate, from, seconds, pitchAt, levelAt, harmonics) {
  const first = Math.round(from * rate);
  for (let i = 0, phase = 0; i < seconds * rate && first + i < samples.length; i++) {
    const step = hertz(pitchAt(i / rate)) / rate;
    phase += 2 * Math.PI * step;
    // Each harmonic's sine from the two before it.
    const twice = 2 * Math.cos(phase);
    let [before, sine, sum] = [0, Math.sin(phase), 0];
    for (let h = 0; h < harmonics.length && (h + 1) * step < 0.5; h++) {
      sum += harmonics[h] * sine;
      const next = twice * sine - before;
      before = sine;
      sine = next;
    }
    samples[first + i] += levelAt(i / rate) * sum;
  }
}

const swell = (time, seconds) => Math.min(time / 0.03, (seconds - time) / 0.05, 1);

/** Rows in quarters, sung at `pace` seconds a quarter and so many semitones up, fractions too. */
export function sung(rows, { pace = 0.5, semitones = 0, drift = 0, seed = 1, rate = RATE } = {}) {
  const random = seededRandom(seed);
  const total = pace * endOf(rows) + 0.3;
  const samples = silence(total, rate).map(() => 0.002 * (random() - 0.5));
  for (const [onset, length, pitch] of rows) {
    const [from, seconds] = [pace * onset + 0.02 * random(), pace * length - 0.03];
    const aim = pitch + semitones + (drift * from) / total + 0.2 * (random() - 0.5);
    const pitchAt = (time) =>
      aim - 0.8 * Math.exp(-time / 0.03) + 0.2 * Math.min(time, 1) * Math.sin(35 * time);
    const levelAt = (time) => 0.2 * swell(time, seconds);
    addTone(samples, rate, from, seconds, pitchAt, levelAt, [1, 0.5, 0.3, 0.15, 0.08]);
  }
  return samples;
}

export function drummed(seconds, pace = 0.5) {
  const random = seededRandom(5);
  const samples = silence(seconds);
  for (let beat = 0; beat * pace < seconds; beat++) {
    const thud = (time) => 0.4 * Math.exp(-time / 0.04);
    if (beat % 2 === 0)
      addTone(samples, RATE, beat * pace, 0.2, (time) => 45 - 90 * time, thud, [1]);
    const first = Math.round(beat * pace * RATE);
    for (let i = 0; i < 0.2 * RATE && first + i < samples.length; i++) {
      samples[first + i] += (beat % 2 ? 0.5 : 0.1) * (random() - 0.5) * Math.exp(-i / 800);
    }
  }
  return samples;
}

const CHORDS = [
  [48, 52, 55],
  [45, 52, 57],
  [50, 53, 57],
  [47, 50, 55],
  [48, 53, 57],
];

/** A tune in C major, sung over chords, a bass and drums. */
export function played(rows, { pace = 0.5, semitones = 0, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const voice = sung(rows, { pace, semitones, seed });
  const samples = drummed(voice.length / RATE, pace).map((drum, i) => 0.6 * drum + voice[i]);
  for (let onset = 0; onset < endOf(rows); onset += 4) {
    const chord = CHORDS[Math.floor(CHORDS.length * random())];
    for (const pitch of [...chord, chord[0] - 12]) {
      const levelAt = (time) => 0.1 * swell(time, 4 * pace) * Math.exp(-time / 3);
      addTone(
        samples,
        RATE,
        pace * onset,
        4 * pace,
        () => pitch + semitones,
        levelAt,
        [1, 0.4, 0.2],
      );
    }
  }
  return samples;
}

/** Short syllables, each of which glides. */
export function spoken(seconds) {
  const random = seededRandom(9);
  const samples = silence(seconds);
  for (let from = 0.1; from < seconds; from += 0.2 + 0.1 * random()) {
    const [pitch, glide] = [46 + 6 * random(), (random() < 0.6 ? -1 : 1) * (12 + 20 * random())];
    const levelAt = (time) => 0.2 * Math.sin((Math.PI * time) / 0.17);
    addTone(samples, RATE, from, 0.17, (time) => pitch + glide * time, levelAt, [1, 0.8, 0.9, 0.5]);
  }
  return samples;
}

export function noise(seconds) {
  const random = seededRandom(7);
  return silence(seconds).map(() => 0.3 * (random() - 0.5));
}

export const joined = (...sounds) => Float32Array.from(sounds.flatMap((sound) => [...sound]));

/** A WAV file of whole numbers, with the same sound in each channel. */
export function wav(samples, { rate = RATE, bytes = 2, channels = 1 } = {}) {
  const frame = bytes * channels;
  const file = Buffer.alloc(44 + samples.length * frame);
  file.write("RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0", "latin1");
  file.writeUInt32LE(file.length - 8, 4);
  file.writeUInt16LE(channels, 22);
  file.writeUInt32LE(rate, 24);
  file.writeUInt32LE(rate * frame, 28);
  file.writeUInt16LE(frame, 32);
  file.writeUInt16LE(8 * bytes, 34);
  file.write("data", 36);
  file.writeUInt32LE(file.length - 44, 40);
  for (let i = 0; i < samples.length * channels; i++) {
    const sample = Math.max(-1, Math.min(samples[Math.floor(i / channels)], 1));
    const value = Math.round(sample * (2 ** (8 * bytes - 1) - 1));
    if (bytes === 1) file[44 + i] = value + 128;
    else file.writeIntLE(value, 44 + i * bytes, bytes);
  }
  return file;
}

export const HAS_FFMPEG = Boolean(process.env.CI) || !spawnSync("ffmpeg", ["-version"]).error;
if (!HAS_FFMPEG)
  process.stderr.write("Skipping the tests that need ffmpeg: it is not on the PATH.\n");

export const ffmpeg = (cwd, ...args) => execFileSync("ffmpeg", ["-v", "error", ...args], { cwd });

/** Struck bars of no tune or tuning, which only their sound tells from others. */
export function clatter(seconds, seed) {
  const random = seededRandom(seed);
  const samples = silence(seconds).map(() => 0.002 * (random() - 0.5));
  const level = (time) => 0.1 * Math.min(time / 0.005, 1) * Math.exp(-time / 0.05);
  for (let from = 0; from < seconds; from += 0.05 + 0.15 * random()) {
    for (const pitch of [1, 2, 3, 4].map(() => 60 + 45 * random()))
      addTone(samples, RATE, from, 0.25, () => pitch, level, [1]);
  }
  return samples;
}

export const cutOf = (samples, from, to) => samples.slice(from * RATE, to * RATE);

export const looped = (samples, times) => joined(...Array(times).fill(samples));

/** As on a tape: the pitch rises with the speed. */
export const faster = (samples, factor) =>
  new Float32Array((samples.length - 1) / factor).map((_, i) => {
    const at = Math.floor(i * factor);
    return samples[at] + (i * factor - at) * (samples[at + 1] - samples[at]);
  });

/** One sound with another laid over it, from a time in seconds. */
export const mixed = (under, over, from = 0) =>
  under.map((sample, i) => sample + (over[i - Math.round(from * RATE)] ?? 0));
