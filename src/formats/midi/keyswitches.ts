// A sample library changes its sound at keys outside the instrument's range. These are not music.
import { countUpTo } from "../../base/arithmetic.ts";
import { type Notes, pickNotes, type Quarters } from "../../music/notes.ts";
import type { Part } from "../../music/piece.ts";

const [LOWEST_KEY, HIGHEST_KEY] = [21, 108];
/** Keyswitches lie below the cello or above the flute, unless they are plainly taps; and never about middle C. */
const [LOWEST_TUNE, HIGHEST_TUNE] = [36, 95];
const [LOWEST_TAPPED, HIGHEST_TAPPED] = [50, 70];
/** Semitones between them and the music: at least, and where that alone is telling. */
const [LEAST_GAP, WIDE_GAP] = [10, 19];
/** Fewer notes do not show the range of an instrument. */
const FEWEST_NOTES = 8;
const WIDEST_BANK = 14;
const TAP: Quarters = 0.13;
/** A switch that is early is so by no more than this. */
const LEAD: Quarters = 0.24;
const TOGETHER: Quarters = 0.02;
const SILENT_VELOCITY = 10;

const PIANO = /pian|klavier/i;
const KEYBOARD_OR_BAND = /pian|klav|organ|key|harp|synth/i;
const ONE_LINE =
  /viol|vln|cell|flut|oboe|clarinet|bassoon|horn|trump|tromb|sax|string|brass|vo[cix]|lead/i;

function areSwitches(keys: Notes, music: Notes, gap: number, { name }: Part): boolean {
  const [low, high] = [Math.min(...new Set(keys.pitch)), Math.max(...new Set(keys.pitch))];
  if (high < LOWEST_KEY || (low > HIGHEST_KEY && gap >= WIDE_GAP)) return true;
  // A piano plays on all its keys, so it has none to spare for switches.
  if (high - low > WIDEST_BANK || PIANO.test(name)) return false;
  const isSolo = ONE_LINE.test(name) && !KEYBOARD_OR_BAND.test(name);
  const most = (test: (i: number) => boolean) =>
    keys.onset.filter((_, i) => test(i)).length >= 0.8 * keys.length;
  const isOutside = high < LOWEST_TUNE || low > HIGHEST_TUNE;
  const usual = music.duration.reduce((sum, length) => sum + length) / music.length;
  const areTaps = most((i) => keys.duration[i]! <= Math.min(TAP, usual / 3));
  /** How long before a note of the music each key is struck. */
  const leads = keys.onset.map(
    (time) => music.onset[countUpTo(music.onset, time - TOGETHER)]! - time,
  );
  // A switch goes with the note whose sound it chooses.
  if (!most((i) => leads[i]! <= LEAD || keys.onset[i]! < music.onset[0]!)) return false;
  const isFew = keys.length < 3;
  const areEarly = !isFew && most((i) => leads[i]! > TOGETHER || keys.onset[i] === 0);
  if (!isFew && most((i) => keys.velocity[i]! <= SILENT_VELOCITY)) return true;
  const chordNotes = music.onset.filter((time, i) => time - music.onset[i - 1]! < TOGETHER);
  const isLine = chordNotes.length < music.length / 10;
  const isWide = gap >= WIDE_GAP;
  if (!isOutside) return isLine && areTaps && (areEarly || (isWide && !isFew));
  const signs = +areTaps + +areEarly + +isLine + +isWide;
  if ((areTaps || areEarly) && signs >= (isFew ? 3 : 2)) return true;
  // Held switches are told from a bass by the instrument, or by lying on neighbouring keys.
  return isLine && isWide && (isSolo || (high > low && high - low <= 4));
}

/** The part without its keyswitches; the same part if it has none. `counts` are its notes on each key. */
export function withoutKeyswitches(part: Part, counts: Int32Array): Part {
  let { notes } = part;
  for (let step = 1; step >= -1; step -= 2) {
    // From the lowest or the highest key to the first wide gap.
    let [edge, beyond] = [0, 0];
    let key = step > 0 ? 0 : 127;
    for (; key >= 0 && key < 128; key += step) {
      if (!counts[key]) continue;
      if (beyond && Math.abs(key - edge) >= LEAST_GAP) break;
      edge = key;
      beyond += counts[key]!;
    }
    const { pitch } = notes;
    const isBeyond = (i: number) => step * pitch[i]! <= step * edge;
    if (notes.length - beyond < Math.max(beyond, FEWEST_NOTES)) continue;
    if (edge >= LOWEST_TAPPED && edge <= HIGHEST_TAPPED) continue;
    const [switches, others]: [number[], number[]] = [[], []];
    for (let i = 0; i < notes.length; i++) (isBeyond(i) ? switches : others).push(i);
    const [keys, music] = [pickNotes(notes, switches), pickNotes(notes, others)];
    if (areSwitches(keys, music, Math.abs(key - edge), part)) notes = music;
  }
  return notes === part.notes ? part : { ...part, notes };
}
