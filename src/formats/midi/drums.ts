// A DAW exports tracks on any channel, so the tenth does not settle what is drums.
import type { Notes } from "../../music/notes.ts";
import type { Part } from "../../music/piece.ts";
import { memoised } from "../memoised.ts";

// The patterns see names in lower case, with a space where a capital began a word.
const DRUM_NAME =
  /(?<![a-z])(drums?|drumm?(er|kit|set)s?|drms?|kit|perc|percs|percuss\w*|kicks?|snares?|hi.?hats?|hats?|hh|cymbals?|toms|claps?|congas?|bongos?|shakers?|tambourine|cowbell|schlagzeug|batterie|batteria|bater[ií]a|(ez|superior|addictive) ?drum\w*)(?![a-z])|ドラム|드럼|鼓|барабан|ударн/;
/** Tuned percussion, an organ's stop, or a mixture. */
const TUNED_NAME =
  /steel|melod|tuned|pitched|chromatic|mallet|timp|kettle|org|bell(?<!cowbell)|(&|and|n|\+) ?bass/;
const PITCHED_NAME =
  /lead|melod|vo[cixz]|sing|pian|keys|synth|pad|string|viol|cell|guit|gtr|bass(?! ?dr)|flut|oboe|clar|sax|horn|trump|tromb|brass|organ|harp|choir|chord/;

/** Most names recur throughout a collection. */
const meaningOf = memoised((name) => {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return {
    isNamedDrums: DRUM_NAME.test(words) && !TUNED_NAME.test(words),
    isNamedPitched: PITCHED_NAME.test(words),
  };
});

/** The programs at which GS and XG have drum kits. */
const KITS = new Set([0, 1, 8, 16, 24, 25, 32, 40, 48, 56, 127]);
const FIRST_UNPITCHED_PROGRAM = 115;

const KICKS = [35, 36];
const SNARES = [37, 38, 39, 40];
const CYMBALS = [42, 44, 46, 51];
const STAPLES = [...KICKS, ...SNARES, ...CYMBALS];
const MAJOR_SCALE = [0, 2, 4, 5, 7, 9, 11];

const countOf = (counts: Int32Array, keys: readonly number[]): number =>
  keys.reduce((sum, key) => sum + counts[key]!, 0);

/** Kick, snare and cymbals struck together: as pitches, low clusters that no one would play. */
function isBeat({ length, onset, pitch }: Notes, counts: Int32Array): boolean {
  if (!counts[35] && !counts[36]) return false;
  const [kicks, snares, cymbals] = [
    countOf(counts, KICKS),
    countOf(counts, SNARES),
    countOf(counts, CYMBALS),
  ];
  if (Math.min(kicks, snares, cymbals / 2) < 0.05 * length) return false;
  if (length < 16 || kicks + snares + cymbals < 0.75 * length) return false;
  let together = 0;
  for (let i = 1; i < length; i++) {
    const [low, high] = [Math.min(pitch[i - 1]!, pitch[i]!), Math.max(pitch[i - 1]!, pitch[i]!)];
    if (onset[i]! - onset[i - 1]! < 0.05 && low <= 40 && CYMBALS.includes(high) && high - low !== 7)
      together++;
  }
  return together >= 0.3 * (kicks + snares);
}

/** What a part's notes must show to be pitches, by how many other signs say so: one, two or three. */
const TONAL = [
  { notes: 24, keys: 6, inKey: 0.95, staples: 0.2 },
  { notes: 8, keys: 5, inKey: 0.8, staples: 0.5 },
  { notes: 4, keys: 3, inKey: 0.7, staples: 1 },
] as const;

/** Many keys of one scale, none of which takes over, and few of them a kit's staples. */
function isTonal({ length }: Notes, counts: Int32Array, signs: number): boolean {
  const least = TONAL[signs - 1];
  if (!least || length < least.notes || countOf(counts, STAPLES) > least.staples * length)
    return false;
  const played = counts.filter((count) => count > length / 100).sort();
  if (played.length < least.keys) return false;
  if (signs < 3 && played.at(-1)! + played.at(-2)! > 0.65 * length) return false;
  const classes = new Array<number>(12).fill(0);
  for (const [key, count] of counts.entries()) classes[key % 12]! += count;
  const inKey = (tonic: number) =>
    MAJOR_SCALE.reduce((sum, step) => sum + classes[(tonic + step) % 12]!, 0);
  return classes.some((_, tonic) => inKey(tonic) >= least.inKey * length);
}

/** Whether most notes are held until about the next, as drums are not. */
function isSustained({ length, onset, duration }: Notes): boolean {
  let held = 0;
  for (let i = 0; i < length - 1; i++) {
    if (duration[i]! > 0.3 && duration[i]! >= 0.6 * (onset[i + 1]! - onset[i]!)) held++;
  }
  return held > length / 2;
}

/** Whether a part is drums, by its name, its program and its notes, where only its channel said so.
 * `counts` are its notes on each key. */
export function soundsAsDrums({ name, notes, drums, program }: Part, counts: Int32Array): boolean {
  const { isNamedDrums, isNamedPitched } = meaningOf(name);
  if (drums && isNamedDrums) return true;
  const isKit = KITS.has(program ?? 0);
  if (!drums && !isNamedDrums) return isKit && isBeat(notes, counts) && !isSustained(notes);
  const hasPitchedProgram = !isKit && (drums || program! < FIRST_UNPITCHED_PROGRAM);
  if (
    drums &&
    countOf(counts, STAPLES) > notes.length / 2 &&
    !(isNamedPitched && hasPitchedProgram)
  )
    return true;
  const signs = +isNamedPitched + +hasPitchedProgram + +isSustained(notes);
  // A track may bear a song's title, such as "Drums of the North".
  return !isTonal(notes, counts, !drums && hasPitchedProgram ? Math.max(signs, 2) : signs);
}
