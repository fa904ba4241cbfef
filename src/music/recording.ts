import { type Peaks, peaksWhere } from "./peaks.ts";

/** A recording is described in frames of 1,024 samples at 22,050 Hz. */
export const FRAMES_PER_SECOND = 22_050 / 1024;

export const frameAt = (seconds: number): number => Math.round(seconds * FRAMES_PER_SECOND);

/** A mix's map has a strength for each semitone from C2 to B6. */
export const LOWEST_PITCH = 36;
export const MAP_PITCHES = 60;

/** `voice` is one voice or instrument. The last three have no tune. */
export type Texture = "voice" | "mix" | "speech" | "unpitched" | "silence";

/** Why a recording has the melody that it has, or none. */
export const TEXTURES: Record<Texture, string> = {
  voice: "it is one voice or instrument",
  mix: "it is the line that stands out in a mix",
  speech: "it sounds like speech",
  unpitched: "it sounds like noise, drums or one held tone",
  silence: "it is silent",
};

/** What is kept of a sound. Its piece runs at 60 quarters a minute, so that its times are seconds. */
export interface Recording {
  /** Such as "MP3". */
  readonly container: string;
  readonly seconds: number;
  /** A hash of its samples. Release 0.2.0 kept none, and one that is `silenced` has none. */
  readonly digest?: string;
  readonly texture: Texture;
  /** Semitones above A = 440 Hz, from −½ to ½. The notes and the map have it taken off. */
  readonly tuning: number;
  /** For each frame, the melody's pitch as it sounds, in cents above MIDI's 0; or 0 for none. */
  readonly cents: Uint16Array;
  /** Of a voice: for each frame, how clearly a note begins there, to 255. */
  readonly attacks: Uint8Array;
  /** Of a mix: for each frame, `MAP_PITCHES` strengths, to 255. */
  readonly map: Uint8Array;
  /** By which its sound is known again. A catalogue of format 2 kept none. */
  readonly peaks?: Peaks;
}

/** Why a recording without `peaks` is checked only in part. */
export const NO_PEAKS =
  "an earlier release stored it, so it was not checked by sound; index reads it again";

/** A recording in which nothing is heard in some spans of seconds. */
export function silenced(
  recording: Recording,
  spans: readonly { from: number; to: number }[],
): Recording {
  const [cents, attacks, map] = [
    recording.cents.slice(),
    recording.attacks.slice(),
    recording.map.slice(),
  ];
  for (const span of spans) {
    const [from, to] = [frameAt(span.from), frameAt(span.to)];
    cents.fill(0, from, to);
    attacks.fill(0, from, to);
    map.fill(0, from * MAP_PITCHES, to * MAP_PITCHES);
  }
  const { peaks: all } = recording;
  const isHeard = (time: number) => !spans.some(({ from, to }) => time >= from && time <= to);
  const peaks = all && peaksWhere(all, (peak) => isHeard(all.times[peak]!));
  return { ...recording, digest: undefined, cents, attacks, map, peaks };
}
