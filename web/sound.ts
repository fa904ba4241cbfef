// A small synthesiser, so that playback needs no sound font. One thing plays at a time.
import type { Note } from "./music/tune.ts";

export interface Voice {
  readonly notes: readonly Note[];
  /** Two songs that play together are told apart by tone, and by ear. */
  readonly tone: "soft" | "reedy";
  readonly pan: number;
}

/** Recorded sound, which begins at a time of the notes. */
export interface Sample {
  readonly time: number;
  readonly rate: number;
  readonly channels: readonly Float32Array<ArrayBuffer>[];
  readonly pan: number;
}

export interface Playing {
  /** Where it has got to, in the notes' quarters; undefined once it is over. */
  readonly position: () => number | undefined;
  readonly stop: () => void;
}

/** The strength of each harmonic, from the fundamental. */
const HARMONICS = { soft: [1, 0.3, 0.12, 0.05], reedy: [1, 0.05, 0.4, 0.03, 0.2, 0, 0.08] };
/** In seconds. */
const LEAD_IN = 0.1;
const ATTACK = 0.008;
const RELEASE = 0.02;
const FADE = 0.9;
const SHORTEST = 0.07;

let context: AudioContext | undefined;
let current: Playing | undefined;

function sound(output: AudioNode, wave: PeriodicWave, pitch: number, from: number, to: number) {
  const frequency = 440 * 2 ** ((pitch - 69) / 12);
  const oscillator = new OscillatorNode(output.context, { frequency, periodicWave: wave });
  const envelope = new GainNode(output.context, { gain: 0 });
  envelope.gain.setTargetAtTime(1, from, ATTACK / 3);
  envelope.gain.setTargetAtTime(0.25, from + 2 * ATTACK, FADE);
  envelope.gain.setTargetAtTime(0, to - RELEASE, RELEASE);
  oscillator.connect(envelope).connect(output);
  oscillator.start(from);
  oscillator.stop(to + 6 * RELEASE);
}

/** The most notes that sound as any one begins, which sets how loud each may be. */
const thickness = (notes: readonly Note[]) =>
  notes.reduce((most, { time }) => {
    const held = notes.filter((note) => note.time <= time && time < note.time + note.length);
    return Math.max(most, held.length);
  }, 2);

export const stopSound = (): void => current?.stop();

export function play(
  voices: readonly Voice[],
  quartersPerMinute: number,
  samples: readonly Sample[] = [],
): Playing {
  stopSound();
  context ??= new AudioContext();
  const audio = context;
  if (audio.state === "suspended") void audio.resume();
  const all = voices.flatMap(({ notes }) => notes);
  const spans = [
    ...all,
    ...samples.map(({ time, rate, channels }) => ({
      time,
      length: (channels[0]!.length / rate) * (quartersPerMinute / 60),
    })),
  ];
  const first = Math.min(...spans.map(({ time }) => time));
  const last = Math.max(...spans.map(({ time, length }) => time + length));
  const began = audio.currentTime + LEAD_IN;
  const seconds = (time: number) => began + ((time - first) * 60) / quartersPerMinute;

  const output = new GainNode(audio, { gain: 0.7 / thickness(all) });
  output.connect(audio.destination);
  for (const { notes, tone, pan } of voices) {
    const wave = new PeriodicWave(audio, { imag: [0, ...HARMONICS[tone]] });
    const side = new StereoPannerNode(audio, { pan });
    side.connect(output);
    for (const { time, length, pitch } of notes) {
      const from = seconds(time);
      sound(side, wave, pitch, from, Math.max(seconds(time + length), from + SHORTEST));
    }
  }

  for (const { time, rate, channels, pan } of samples) {
    const buffer = audio.createBuffer(channels.length, channels[0]!.length, rate);
    for (const [channel, values] of channels.entries()) buffer.copyToChannel(values, channel);
    const source = new AudioBufferSourceNode(audio, { buffer });
    source
      .connect(new GainNode(audio, { gain: thickness(all) }))
      .connect(new StereoPannerNode(audio, { pan }))
      .connect(output);
    source.start(seconds(time));
  }

  let stopped = false;
  current = {
    position() {
      const time = first + (Math.max(audio.currentTime - began, 0) * quartersPerMinute) / 60;
      return stopped || time > last ? undefined : time;
    },
    stop() {
      stopped = true;
      output.disconnect();
    },
  };
  return current;
}
