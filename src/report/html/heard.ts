// What a page holds of a recording: only the seconds of its passages. It also runs in the browser.
import type { Texture } from "../../music/recording.ts";

/** A page holds at most this much of one passage's sound, and of all sound together; and draws so much of a spectrum. In seconds. */
export const MOST_SOUND = { passage: 30, page: 300, drawn: 12 };
export const CLIP_RATE = 16_000;

/** Some seconds of a recording. */
export interface Clip {
  readonly from: number;
  /** µ-law bytes at `CLIP_RATE`, in base64. */
  readonly samples: string;
  /** Where it is of a passage of sound: see `spectrumOf`. */
  readonly spectrum?: string;
}

export const secondsOf = ({ samples }: Clip): number => (0.75 * samples.length) / CLIP_RATE;

/** A peak that two recordings share: its seconds, and its semitones above `LOWEST_HERTZ`, in the source. */
export type SharedPeak = readonly [time: number, pitch: number];

/** What was heard in some of a recording's frames. */
export interface HeardFrames {
  readonly first: number;
  readonly cents: readonly number[];
  /** Of a mix: for each frame and each pitch of its map, a strength from "0" to "3". */
  readonly map: string;
}

export interface ShownRecording {
  readonly seconds: number;
  readonly texture: Texture;
  readonly tuning: number;
  readonly frames: readonly HeardFrames[];
  /** Empty where the sound is no longer at hand, or the page is full. */
  readonly clips: readonly Clip[];
}

/** A note of the other work: where the recording has it, and as that work has it. In seconds. */
export interface LaidNote {
  readonly time: number;
  readonly length: number;
  readonly own: { readonly time: number; readonly length: number; readonly pitch: number };
  readonly kind: "equal" | "retimed" | "repitched";
}

/** A passage along the time of a recording: the query, if that is one. */
export interface HeardPassage {
  readonly along: "query" | "source";
  /** What puts the other work's notes at the pitch that is heard, fractions too. */
  readonly semitones: number;
  readonly notes: readonly LaidNote[];
}

const MU = 255;

export const toMuLaw = (sample: number): number =>
  Math.round(128 + (127 * Math.sign(sample) * Math.log1p(MU * Math.abs(sample))) / Math.log1p(MU));

export const fromMuLaw = (byte: number): number =>
  (Math.sign(byte - 128) * Math.expm1((Math.log1p(MU) * Math.abs(byte - 128)) / 127)) / MU;
