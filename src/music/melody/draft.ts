/** A first guess at the tune, and how each note would fit into it, as inputs to a second network. */

import { scramble } from "../../base/random.ts";
import type { Notes } from "../notes.ts";
import { type Described, octaves, signed, squash, TEXTURE_INPUTS } from "./texture.ts";

/** The texture's inputs up to here describe the note and its chord, and are shown again. */
const SHOWN_AGAIN = 26;
export const DRAFT_INPUTS = SHOWN_AGAIN + 26;

/** In log odds: a note below the first is ruled out, and one above the second is in the draft. */
const POSSIBLE = -3.3;
const LIKELY = -0.6;
/** Counts of figures are kept under hashes of this many values. */
const FIGURE_SLOTS = 8192;

/** The rows that have the best odds in their chord, if those pass `least`. */
export function bestOfChords(chord: Int32Array, odds: Float32Array, least: number): Int32Array {
  const best = new Int32Array(odds.length);
  let count = 0;
  for (let i = 0; i < odds.length; i++) {
    if (odds[i]! <= least) continue;
    if (!count || chord[best[count - 1]!] !== chord[i]) best[count++] = i;
    else if (odds[i]! > odds[best[count - 1]!]!) best[count - 1] = i;
  }
  return best.subarray(0, count);
}

/** The notes that the first network's `odds` leave possible. `seconds` is a quarter's length. */
export function describeDraft(
  notes: Notes,
  seconds: number,
  texture: Described,
  odds: Float32Array,
): Described {
  const { onset, duration, pitch, velocity } = notes;
  const drafted = bestOfChords(texture.chord, odds, LIKELY);
  const tune = drafted.map((entry) => texture.note[entry]!);
  const { meanPitch, meanVelocity, pitchShares } = habitsOf(notes, tune);
  const figures = new Uint16Array(FIGURE_SLOTS);
  for (let t = 1; t + 1 < tune.length; t++) {
    figures[figureOf(notes, tune[t - 1]!, tune[t]!, tune[t + 1]!)]!++;
  }
  let count = 0;
  for (let entry = 0; entry < odds.length; entry++) if (odds[entry]! > POSSIBLE) count++;
  const note = new Int32Array(count);
  const chord = new Int32Array(count);
  const inputs = new Float32Array(count * DRAFT_INPUTS);
  const start = onset[0]!;
  const end = onset[notes.length - 1]!;
  for (let entry = 0, row = 0, earlier = 0; row < count; entry++) {
    if (odds[entry]! <= POSSIBLE) continue;
    const i = texture.note[entry]!;
    const own = texture.chord[entry]!;
    while (earlier < tune.length && texture.chord[drafted[earlier]!]! < own) earlier++;
    const taken = earlier < tune.length && texture.chord[drafted[earlier]!] === own;
    const later = taken ? earlier + 1 : earlier;
    let at = row * DRAFT_INPUTS;
    for (let k = 0; k < SHOWN_AGAIN; k++)
      inputs[at++] = texture.inputs[entry * TEXTURE_INPUTS + k]!;
    inputs[at++] = signed(odds[entry]!, 3);
    inputs[at++] = taken ? signed(odds[entry]! - odds[drafted[earlier]!]!, 2) : 0;
    inputs[at++] = 2 * octaves(pitch[i]! - meanPitch);
    inputs[at++] = signed(velocity[i]! - meanVelocity, 15);
    inputs[at++] = squash(pitchShares[pitch[i]!]!, 0.05);
    inputs[at++] = 2 - squash((onset[i]! - start) * seconds, 15);
    inputs[at++] = 2 - squash((end - onset[i]!) * seconds, 15);
    const previous = row ? note[row - 1]! : i;
    inputs[at++] = squash((onset[i]! - onset[previous]!) * seconds, 0.3);
    inputs[at++] = signed(pitch[i]! - pitch[previous]!, 5);
    const between = earlier > 0 && later < tune.length;
    const heard = between ? figures[figureOf(notes, tune[earlier - 1]!, i, tune[later]!)]! : 0;
    inputs[at++] = squash(heard, 3);
    for (let side = 0; side < 2; side++, at += 8) {
      const t = side ? later : earlier - 1;
      if (t < 0 || t >= tune.length) continue;
      const other = tune[t]!;
      const leap = pitch[other]! - pitch[i]!;
      const apart = Math.abs(onset[other]! - onset[i]!);
      inputs[at] = signed(leap, 5);
      inputs[at + 1] = 2 - squash(Math.abs(leap), 3);
      inputs[at + 2] = 2 - squash(apart * seconds, 0.5);
      inputs[at + 3] = signed((apart - duration[side ? i : other]!) * seconds, 0.15);
      inputs[at + 4] = signed(velocity[other]! - velocity[i]!, 15);
      inputs[at + 5] = signed(odds[drafted[t]!]!, 3);
      inputs[at + 6] = leap ? 0 : 1;
      inputs[at + 7] = squash(duration[side ? i : other]!, apart);
    }
    note[row] = i;
    chord[row++] = own;
  }
  return { note, chord, inputs };
}

function habitsOf({ pitch, velocity }: Notes, tune: Int32Array) {
  const pitchShares = new Float32Array(128);
  let meanPitch = tune.length ? 0 : 72;
  let meanVelocity = tune.length ? 0 : velocity[0]!;
  for (let t = 0; t < tune.length; t++) {
    pitchShares[pitch[tune[t]!]!]! += 1 / tune.length;
    meanPitch += pitch[tune[t]!]! / tune.length;
    meanVelocity += velocity[tune[t]!]! / tune.length;
  }
  return { meanPitch, meanVelocity, pitchShares };
}

/** A hash of three notes' pitches and the time that they span: a verse returns, a fill does not. */
function figureOf({ onset, pitch }: Notes, a: number, b: number, c: number): number {
  const span = Math.round((onset[c]! - onset[a]!) * 2);
  return (
    scramble(((pitch[a]! * 128 + pitch[b]!) * 128 + pitch[c]!) * 64 + span) & (FIGURE_SLOTS - 1)
  );
}
