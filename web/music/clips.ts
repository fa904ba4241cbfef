// The sound that a page holds of its recordings.
import { decodeBase64 } from "../../src/base/wasm.ts";
import { CLIP_RATE, type Clip, fromMuLaw, MOST_SOUND } from "../../src/report/html/heard.ts";
import type { PackedTune, ShownPassage } from "../../src/report/html/model.ts";
import type { Take } from "../parts/hooks.ts";
import type { Sample } from "../sound.ts";

/** Seconds of sound before and after a passage. */
export const MARGIN = 0.3;
/** Times are seconds. */
export const inSeconds = (take: Omit<Take, "quartersPerMinute">): Take => ({
  ...take,
  quartersPerMinute: 60,
});

export const clipAt = ({ recording }: PackedTune, place: ShownPassage["query"]): Clip | undefined =>
  recording?.clips.findLast(({ from }) => from <= place.fromSeconds);

/** The page's sound of a place in a recording, if it holds any. */
export function sampleOf(tune: PackedTune, place: ShownPassage["query"]): Sample | undefined {
  const [clip, { fromSeconds, toSeconds }] = [clipAt(tune, place), place];
  if (!clip) return undefined;
  const time = Math.max(fromSeconds! - MARGIN, clip.from);
  const end = Math.min(toSeconds! + MARGIN, time + MOST_SOUND.passage);
  const bytes = decodeBase64(clip.samples).subarray(
    (time - clip.from) * CLIP_RATE,
    (end - clip.from) * CLIP_RATE,
  );
  if (bytes.length < CLIP_RATE) return undefined;
  return { time, rate: CLIP_RATE, channels: [Float32Array.from(bytes, fromMuLaw)], pan: 0 };
}
