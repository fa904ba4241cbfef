// Which stretches of a sound hold music. Speech or noise around a tune would otherwise hide it.
import { FRAMES_PER_SECOND, type Texture } from "../music/recording.ts";
import { CONTOUR_BINS } from "./basic-pitch.ts";
import { mapOf } from "./mix.ts";
import { heldIn } from "./notes.ts";
import { isSung, periodicityOf, SURELY_ONE, textureOf } from "./texture.ts";
import type { Voice } from "./voice.ts";
import { loudPower, SILENT } from "./yin.ts";

/** Of a recording's frames. */
export type FrameRange = readonly [from: number, to: number];

/** Windows are so many hops long, and music lasts for so many windows in a row. */
const [HOP, WINDOW, LEAST_RUN] = [Math.round(2 * FRAMES_PER_SECOND), 3, 3];
/** With less clear pitch than this, a window of a file that is mostly one voice may be a mix. */
const DOUBTFUL = 0.4;

/** The values of some stretches, one after another. A frame has `size` of them. */
function within<T extends Uint8Array | Uint16Array | Float32Array>(
  values: T,
  size: number,
  stretches: readonly FrameRange[],
): T {
  const parts = stretches.map(([from, to]) => values.subarray(size * from, size * to));
  const all = values.slice(
    0,
    parts.reduce((sum, { length }) => sum + length, 0),
  );
  for (let i = 0, at = 0; i < parts.length; at += parts[i++]!.length) all.set(parts[i]!, at);
  return all as T;
}

function voiceWithin(voice: Voice, stretches: readonly FrameRange[]): Voice {
  const power = stretches.flatMap(([from, to]) => voice.power.slice(2 * from, 2 * to));
  return {
    cents: within(voice.cents, 1, stretches),
    attacks: within(voice.attacks, 1, stretches),
    pitch: within(voice.pitch, 2, stretches),
    noise: within(voice.noise, 2, stretches),
    power,
    loud: loudPower(power),
  };
}

/** Without a map, it is taken for one voice, sung or spoken. */
export function textureIn(voice: Voice, mapped?: () => ReturnType<typeof mapOf>): Texture {
  if (voice.loud < SILENT) return "silence";
  const periodicity = periodicityOf(voice);
  const sung = isSung(voice, heldIn(voice.cents, voice.attacks), periodicity);
  if (periodicity.clear >= SURELY_ONE || !mapped) return sung ? "voice" : "speech";
  return textureOf(voice, periodicity, sung, mapped());
}

/** The runs of windows that pass a test. Runs that overlap are one stretch. */
function runsOf(frames: number, passes: (window: FrameRange) => boolean): FrameRange[] {
  const runs: [number, number][] = [];
  for (let hop = 0, run = 0; (hop + WINDOW - 1) * HOP < frames; hop++) {
    const to = Math.min((hop + WINDOW) * HOP, frames);
    run = passes([hop * HOP, to]) ? run + 1 : 0;
    if (run < LEAST_RUN) continue;
    const [from, last] = [(hop + 1 - run) * HOP, runs.at(-1)];
    if (last && from <= last[1]) last[1] = to;
    else runs.push([from, to]);
  }
  return runs;
}

/** Whether the sound, or a stretch of it, may be more than one voice. Only then is its map worth its time. */
export function needsMap(voice: Voice): boolean {
  const isDoubtful = (window: FrameRange) => {
    const part = voiceWithin(voice, [window]);
    return part.loud > voice.loud / 100 && periodicityOf(part).clear < DOUBTFUL;
  };
  return (
    periodicityOf(voice).clear < SURELY_ONE || runsOf(voice.cents.length, isDoubtful).length > 0
  );
}

/**
 * The music in a sound that is not a mix as a whole: a mix if any stretches are, and else a voice.
 * Each window must be of that texture, and so must all of them together.
 */
export function musicIn(
  voice: Voice,
  contours: Uint8Array | undefined,
): { texture: "mix" | "voice"; stretches: FrameRange[] } | undefined {
  const known = new Map<string, Texture>();
  const textureWithin = (...stretches: FrameRange[]): Texture => {
    const mapped = contours && (() => mapOf(within(contours, CONTOUR_BINS, stretches)));
    const texture = known.get(`${stretches}`) ?? textureIn(voiceWithin(voice, stretches), mapped);
    known.set(`${stretches}`, texture);
    return texture;
  };
  const runs = (...textures: Texture[]) =>
    runsOf(voice.cents.length, (window) => textures.includes(textureWithin(window)));
  // A map shows a voice as well as a band.
  for (const [texture, ...others] of [["mix", "voice"], ["voice"]] as const) {
    const own = runs(texture);
    if (own.length && textureWithin(...own) === texture)
      return { texture, stretches: runs(texture, ...others) };
  }
}

/** The values with those of all other frames at 0. */
export function onlyIn<T extends Uint8Array | Uint16Array>(
  values: T,
  size: number,
  stretches: readonly FrameRange[],
): T {
  const kept = values.slice().fill(0);
  for (const [from, to] of stretches)
    kept.set(values.subarray(size * from, size * to), size * from);
  return kept as T;
}
