// A sound file as a piece: what kind of sound it is, its pitch, and the notes of its melody.

import { Digest } from "../base/digest.ts";
import type { Piece } from "../music/piece.ts";
import { FRAMES_PER_SECOND, type Recording, type Texture } from "../music/recording.ts";
import { CONTOUR_BINS, contouring, RATE } from "./basic-pitch.ts";
import { decode, type SoundFile } from "./decode.ts";
import { curveOf, lineIn, mapOf } from "./mix.ts";
import { type Held, heldIn, inTune, notesOf, tuningOf } from "./notes.ts";
import { findingPeaks } from "./peaks.ts";
import { resampling } from "./resample.ts";
import { musicIn, needsMap, onlyIn, textureIn } from "./stretches.ts";
import { tagsOf } from "./tags.ts";
import { voiceOf } from "./voice.ts";
import type { Sink } from "./windows.ts";
import { findingPeriods, type Periods, SILENT, YIN_RATE } from "./yin.ts";

/** A sound up to this long is kept for the second pass, and a longer one is decoded again. */
const KEPT_SAMPLES = 6 * 60 * RATE;
/** Basic Pitch's frames to one of a recording. */
const POOLED = 4;
/** A tune has at least so many notes, on so many pitches. */
const LEAST = { notes: 4, pitches: 2 };

type Heard = Omit<Recording, "container" | "seconds" | "peaks"> & {
  readonly held: readonly Held[];
};

const NONE = new Uint8Array(0);
const tuneless = (texture: Texture): Heard => ({
  texture,
  tuning: 0,
  cents: new Uint16Array(0),
  attacks: NONE,
  map: NONE,
  held: [],
});

const orTuneless = (heard: Heard): Heard =>
  heard.held.length >= LEAST.notes &&
  new Set(heard.held.map(({ pitch }) => pitch)).size >= LEAST.pitches
    ? heard
    : tuneless("unpitched");

function asVoice(cents: Uint16Array, attacks: Uint8Array): Heard {
  const held = heldIn(cents, attacks);
  const tuning = tuningOf(held);
  return orTuneless({ texture: "voice", tuning, cents, attacks, map: NONE, held: inTune(held) });
}

function asMix(strengths: Uint8Array, { map, tuning } = mapOf(strengths)): Heard {
  const held = lineIn(map);
  const cents = curveOf(held, strengths, tuning);
  return orTuneless({ texture: "mix", tuning, cents, attacks: NONE, map, held });
}

/** What the two analyses make of a sound. The second takes far longer, and is asked for only where needed. */
async function interpret(periods: Periods, contours: () => Promise<Uint8Array>): Promise<Heard> {
  const voice = voiceOf(periods);
  if (voice.loud < SILENT) return tuneless("silence");
  const strengths = needsMap(voice) ? await contours() : undefined;
  const mapped = strengths && mapOf(strengths);
  const whole = textureIn(voice, mapped && (() => mapped));
  if (whole === "mix") return asMix(strengths!, mapped);
  const music = musicIn(voice, strengths);
  if (music?.texture === "mix") return asMix(onlyIn(strengths!, CONTOUR_BINS, music.stretches));
  if (whole === "voice") return asVoice(voice.cents, voice.attacks);
  return music ? asVoice(onlyIn(voice.cents, 1, music.stretches), voice.attacks) : tuneless(whole);
}

/** Basic Pitch's strengths, to 255, for each frame of the sound that `pour` gives. */
async function contoursOf(seconds: number, pour: (sink: Sink) => unknown): Promise<Uint8Array> {
  const contours = new Uint8Array(CONTOUR_BINS * Math.floor(seconds * FRAMES_PER_SECOND));
  const sums = new Float32Array(CONTOUR_BINS);
  let frames = 0;
  await pour(
    contouring((strengths) => {
      for (let bin = 0; bin < CONTOUR_BINS; bin++) sums[bin]! += strengths[bin]!;
      if (++frames % POOLED) return;
      const first = (frames / POOLED - 1) * CONTOUR_BINS;
      for (let bin = 0; bin < CONTOUR_BINS; bin++)
        contours[first + bin] = (255 / POOLED) * sums[bin]! + 0.5;
      sums.fill(0);
    }),
  );
  return contours;
}

export async function hear(file: SoundFile): Promise<Piece> {
  const periods = findingPeriods();
  const slower = resampling(RATE, YIN_RATE, periods);
  const standingOut = findingPeaks(RATE);
  const kept: Float32Array[] = [];
  let samples = 0;
  const digest = new Digest();
  const { kind, seconds, partial } = await decode(file, RATE, {
    push(stretch) {
      slower.push(stretch);
      standingOut.push(stretch);
      samples += stretch.length;
      digest.add(stretch);
      if (samples <= KEPT_SAMPLES) kept.push(stretch.slice());
      else kept.length = 0;
    },
    end() {
      slower.end();
      standingOut.end();
    },
  });
  function pourAgain(sink: Sink) {
    if (samples > KEPT_SAMPLES) return decode(file, RATE, sink);
    for (const stretch of kept) sink.push(stretch);
    sink.end();
  }
  const { held, ...heard } = await interpret(periods, () => contoursOf(seconds, pourAgain));
  return {
    format: "audio",
    title: "",
    ...(await tagsOf(file)),
    parts: held.length ? [{ name: "Heard", notes: notesOf(held), drums: false }] : [],
    meters: [],
    tempos: [{ time: 0, quartersPerMinute: 60 }],
    syllables: [],
    repairs: [],
    ...(partial && { partial }),
    recording: {
      container: kind,
      seconds,
      digest: digest.text,
      ...heard,
      peaks: standingOut.peaks(),
    },
  };
}
