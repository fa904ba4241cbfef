// Tells a voice from a mix, and both from what has no tune. The weights were fitted on hums, records,
// read speech and drum tracks; `bench/accuracy/recordings.ts` counts the mistakes.
import { median } from "../base/arithmetic.ts";
import { MAP_PITCHES, type Texture } from "../music/recording.ts";
import type { Held } from "./notes.ts";
import type { Voice } from "./voice.ts";

const share = (part: number, whole: number) => (whole ? part / whole : 0);

/** Of the sound: the share that has a pitch, the share that has a clear one, and how fast its level changes. */
export function periodicityOf({ power, loud, pitch, noise }: Voice) {
  let [all, pitched, clear, changed, sounding] = [0, 0, 0, 0, 0];
  const decibels = (frame: number) => 10 * Math.log10(power[frame]! + loud / 300);
  for (let frame = 0; frame < power.length; frame++) {
    const weight = Math.min(power[frame]! / loud, 0.3);
    all += weight;
    if (pitch[frame]) pitched += weight;
    if (noise[frame]! < 0.12) clear += weight;
    if (frame < 2 || power[frame]! < loud / 30) continue;
    sounding++;
    changed += Math.abs(decibels(frame) - decibels(frame - 2));
  }
  return {
    pitched: share(pitched, all),
    clear: share(clear, all),
    flutter: share(changed, sounding),
  };
}

type Periodicity = ReturnType<typeof periodicityOf>;

/** With this much clear pitch, a sound is one voice, and needs no map to say so. */
export const SURELY_ONE = 0.8;

/** Speech glides and falls where song holds its pitch. */
export function isSung(
  { pitch, noise }: Voice,
  held: readonly Held[],
  { flutter }: Periodicity,
): boolean {
  let [moved, risen, rough, pitched, steps, long, all] = [0, 0, 0, 0, 0, 0, 0];
  for (let frame = 2; frame < pitch.length; frame++) {
    if (!pitch[frame]) continue;
    rough += noise[frame]!;
    pitched++;
    if (!pitch[frame - 2]) continue;
    const step = Math.max(-0.5, Math.min(pitch[frame]! - pitch[frame - 2]!, 0.5));
    moved += Math.abs(step);
    risen += step;
    steps++;
  }
  for (const { from, to } of held) {
    all += to - from;
    if (to - from >= 7) long += to - from;
  }
  const ofPitch = share(19.1 * risen - 34.7 * moved, steps) + 2.6 * share(long, all);
  return 20.3 + ofPitch - 42.5 * share(rough, pitched) - 0.8 * flutter > 0;
}

/** Of a map's frames: the share in which a pitch is held for a quarter of a second, and the share with several pitches. */
function densityOf(map: Uint8Array, { power, loud }: Voice) {
  let [sounding, holding, one, several] = [0, 0, 0, 0];
  for (let frame = 0; frame < map.length / MAP_PITCHES - 5; frame++) {
    let [peaks, isHeld] = [0, false];
    for (let at = frame * MAP_PITCHES + 4; at < (frame + 1) * MAP_PITCHES; at++) {
      if (map[at]! <= 12) continue;
      isHeld ||= [1, 2, 3, 4].every((later) => map[at + later * MAP_PITCHES]! > 12);
      if (map[at]! > 35 && map[at]! >= map[at - 1]! && map[at]! > map[at + 1]!) peaks++;
    }
    if (peaks) peaks > 1 ? several++ : one++;
    if (power[2 * frame]! < loud / 100) continue;
    sounding++;
    if (isHeld) holding++;
  }
  return { held: share(holding, sounding), several: share(several, one + several) };
}

/** A line whose usual pitch is below this, among other sounds, is a bass. */
const BASS = 44;

/**
 * What a sound is that is not surely one voice. `inTune` is how closely the map's pitches keep to one
 * scale of semitones, from 0 to 1.
 */
export function textureOf(
  voice: Voice,
  periodicity: Periodicity,
  sung: boolean,
  { map, inTune }: { map: Uint8Array; inTune: number },
): Texture {
  const { pitched, flutter } = periodicity;
  const { held, several } = densityOf(map, voice);
  const isTune = sung && median([...voice.pitch].filter(Boolean))! >= BASS;
  if (isTune && pitched >= 0.6 && several < 0.25) return "voice";
  const musical = 11.2 * inTune + 2.5 * held + 3.4 * several - 0.3 * flutter;
  // A band's level changes more than noise's, and less than that of drums alone.
  const isLikeBand = flutter > 2 && flutter < 4;
  if (pitched < 0.45) return musical > (isLikeBand ? 2 : 3) ? "mix" : "unpitched";
  // A hum in a noisy room comes nearer to a mix than speech does.
  if (musical > (isTune ? 3 : 2.2)) return "mix";
  return sung ? "voice" : "speech";
}
