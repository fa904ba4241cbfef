// Formulas that belong to nobody. Each finder lowers the weights of the notes that it explains.
import { mean } from "../../base/arithmetic.ts";
import { BASS_FIGURE_MOVES, bassFigureHash, songsWithBassFigure } from "./background.ts";
import { type QuantisedLine, TICKS } from "./quantise.ts";

/** What a note is still worth when a formula explains it. */
const STOCK = 0.05;
/** A note that weighs no more than this only carries on a formula. */
export const FORMULA_WEIGHT = 0.11;

/** Short figures come round after this many notes. */
const PERIODS = [1, 2, 3, 4, 5, 6, 8];
/** An ostinato may also span two bars. */
const OSTINATO_PERIODS = [...PERIODS, 12, 16];

/** Each note's interval and gap from the note before; 0 for the first. */
interface Steps {
  readonly pitch: number[];
  readonly leap: number[];
  readonly gap: number[];
  readonly weight: number[];
}

function lower({ weight }: Steps, from: number, end: number, to: number): void {
  for (let i = from; i < end; i++) weight[i] = Math.min(weight[i]!, to);
}

/** Runs up or down a scale in a regular rhythm. A short run is melody, unless another adjoins it. */
function scales(steps: Steps): void {
  const { leap, gap } = steps;
  const isStep = (i: number) => leap[i] !== 0 && Math.abs(leap[i]!) <= 3;
  let before = { from: 0, end: 0 };
  for (let from = 1, end = 2; from < leap.length; from = end++) {
    if (!isStep(from)) continue;
    const carriesOn = (i: number) =>
      isStep(i) &&
      leap[i]! * leap[from]! > 0 &&
      (i < from + 2 || gap[i] === gap[i - 1] || gap[i] === gap[i - 2]);
    while (end < leap.length && carriesOn(end)) end++;
    if (end - from < 4) continue;
    if (end - from >= 7) lower(steps, from + 1, end, STOCK);
    else lower(steps, from + 3, end, 0.4);
    if (before.end > 0 && from - before.end <= 1 && gap[from + 1] === gap[before.end - 2]) {
      lower(
        steps,
        before.from + 1,
        end,
        Math.min(end - from, before.end - before.from) > 4 ? STOCK : 0.3,
      );
    }
    before = { from, end };
  }
}

/** Pitch classes as bits: sixth and seventh chords, the augmented triad, and the boogie's 1-3-5-6-♭7. */
const CHORDS = [0x691, 0x489, 0x891, 0x449, 0x249, 0x111];
let withinChord: Uint8Array | undefined;

function chordSubsets(): Uint8Array {
  const subsets = new Uint8Array(4096);
  for (const chord of CHORDS) {
    for (let root = 0; root < 12; root++) {
      const tones = ((chord << root) | (chord >> (12 - root))) & 0xfff;
      for (let subset = tones; subset; subset = (subset - 1) & tones) subsets[subset] = 1;
    }
  }
  return subsets;
}

/** Broken chords become a formula after this many notes. */
const BROKEN_NOTES = 8;

/** Jigs and reels break chords too, but in no fixed pattern. */
const FREELY_BROKEN = 0.6;

/** Whether the rises and falls from `from` to `end` come in long sweeps, or round and round. */
function isPatterned(leap: number[], from: number, end: number): boolean {
  const agreement = (period: number) => {
    let agreeing = 0;
    for (let i = from + period; i < end; i++) agreeing += +(leap[i]! * leap[i - period]! > 0);
    return agreeing / (end - from - period);
  };
  return (
    agreement(1) >= 0.6 ||
    PERIODS.some((period) => 2 * period <= end - from + 1 && agreement(period) >= 0.75)
  );
}

/** Chord after chord, each broken up mostly by skips: arpeggios, Alberti and boogie basses. */
function brokenChords(steps: Steps, first: number, last: number): void {
  withinChord ??= chordSubsets();
  const { pitch, leap } = steps;
  let start = first;
  const close = (end: number) => {
    if (end - start >= BROKEN_NOTES)
      lower(steps, start + 1, end, isPatterned(leap, start + 1, end) ? STOCK : FREELY_BROKEN);
  };
  for (let from = first, end = from; from <= last; from = end) {
    let tones = 0;
    let skips = 0;
    for (; end <= last && withinChord[tones | (1 << (pitch[end]! % 12))]; end++) {
      tones |= 1 << (pitch[end]! % 12);
      if (end > from && Math.abs(leap[end]!) >= 3) skips++;
    }
    if (skips >= 0.4 * (end - from - 1) && (skips >= 2 || end > last)) continue;
    close(from);
    start = end;
  }
  close(last + 1);
}

/** Broken chords come in a stretch of equal note values. */
function evenStretches(steps: Steps): void {
  const { gap } = steps;
  for (let first = 0, last = 1; last < gap.length; first = last++) {
    while (gap[last + 1] === gap[last]) last++;
    if (last - first + 1 >= BROKEN_NOTES) brokenChords(steps, first, last);
  }
}

/**
 * So many notes make a steady bass, if so few of them leave its pulse, and they lie below this pitch
 * on average. Its pairs of notes take at least so many ticks: quicker ones are figuration.
 */
const STEADY_BASS = { notes: 16, unsteady: 4, pitch: 53, pairTicks: TICKS };
/** Middle C. A bass that is written an octave up lies below it on average. */
const HIGHEST_BASS = 60;

/** A tune in that register keeps to its scale and seldom leaps an octave. */
const isUnsung = (pitches: readonly number[]) =>
  new Set(pitches.map((pitch) => pitch % 12)).size >= 8 ||
  pitches.filter((pitch, i) => Math.abs(pitch - pitches[i - 1]!) >= 12).length >= 2;

/** A low line in an even or swung pulse, with a skip here and there, spells out chords: a walk or a boogie. */
function steadyBasses(steps: Steps): void {
  const { pitch, gap } = steps;
  const { notes, unsteady, pairTicks } = STEADY_BASS;
  const strays = (i: number) =>
    +(i > 2 && (gap[i] !== gap[i - 2] || gap[i]! + gap[i - 1]! < pairTicks));
  let [sum, strayed, done] = [0, 0, 0];
  for (let i = 0; i < pitch.length; i++) {
    sum += pitch[i]! - (i < notes ? 0 : pitch[i - notes]!);
    strayed += strays(i) - strays(i - notes + 3);
    if (i < notes - 1 || strayed > unsteady || sum >= notes * HIGHEST_BASS) continue;
    if (sum >= notes * STEADY_BASS.pitch && !isUnsung(pitch.slice(i - notes + 1, i + 1))) continue;
    lower(steps, Math.max(i - notes + 2, done), i + 1, STOCK);
    done = i + 1;
  }
}

/** A short figure played again, perhaps bent to another chord: trills, ostinatos and sequences. */
function echoes(steps: Steps): void {
  const { leap, gap, weight } = steps;
  for (const period of OSTINATO_PERIODS) {
    // A figure stated twice is a melody's way; from the third time it is a formula.
    const free = Math.max(period, 2);
    let [run, unbroken] = [0, 0];
    for (let i = period + 1; i < leap.length; i++) {
      const now = leap[i]!;
      const then = leap[i - period]!;
      const bent =
        period > 2 && now * then > 0 && Math.abs(now - then) <= (Math.abs(now) > 2 ? 2 : 1);
      if (gap[i] !== gap[i - period]) run = 0;
      else if (now === then || bent) {
        run++;
        unbroken++;
      }
      // A leap onto a new chord is news until the figure is a formula. Then it only spells the chords.
      else if (period > 2 && unbroken >= period - 2 && run >= period - 1) {
        [run, unbroken] = [run > free ? run + 1 : -1, 0];
      } else run = 0;
      if (run === 0) unbroken = 0;
      if (run < 0) run = free;
      else if (run > free) weight[i] = Math.min(weight[i]!, Math.max(STOCK, 0.4 ** (run - free)));
    }
  }
}

/** One pitch struck again and again has only its rhythm to offer. */
function repeatedNotes(steps: Steps): void {
  const { leap, gap } = steps;
  for (let i = 1, run = 0; i < leap.length; i++) {
    run = leap[i] === 0 ? run + 1 : 0;
    if (run > 1)
      lower(
        steps,
        i,
        i + 1,
        gap[i] === gap[i - 1] ? Math.max(STOCK, 0.5 ** (run - 1)) : 1 / Math.sqrt(run),
      );
  }
}

/** A pitch that lasts this long, or is struck this often, may only be marking a chord. */
const CHORD_TICKS = 3 * TICKS;
const CHORD_STRIKES = 4;

/** A line that moves only when the chord does spells out a chord sequence, and no tune. */
function chordLines(steps: Steps): void {
  const { leap, gap } = steps;
  let start = 0;
  let chords = 0;
  for (let from = 0, end = 1; from < leap.length; from = end++) {
    let ticks = gap[end] ?? CHORD_TICKS;
    while (leap[end] === 0) ticks += gap[++end] ?? CHORD_TICKS;
    if (ticks < CHORD_TICKS && end - from < CHORD_STRIKES) [start, chords] = [end, 0];
    else if (++chords >= 4) {
      lower(steps, start, end, 2 * STOCK);
      start = end;
    }
  }
}

/** A figure that this many songs' basses hold is still worth all its weight. */
const RARE_IN_BASSES = 3;

/** In a rhythm that comes round every `period` notes, the figures that many songs' basses play: boogies and walks. */
function bassFigures(steps: Steps, period: number): void {
  const { pitch, leap, gap, weight } = steps;
  for (let first = 0, last = 0; first < gap.length; first = last + 1) {
    last = Math.min(first + period, gap.length - 1);
    while (last + 1 < gap.length && gap[last + 1] === gap[last + 1 - period]) last++;
    if (last - first + 1 < 4 * period) {
      last = first;
      continue;
    }
    // Tunes have such figures too, so the stretch must lie low or be a formula for the most part.
    const meanOf = (values: number[]) => mean(values.slice(first, last + 1));
    if (meanOf(pitch) > HIGHEST_BASS && meanOf(weight) > 0.5) continue;
    const moving = Array.from({ length: last - first }, (_, k) => first + 1 + k).filter(
      (i) => leap[i],
    );
    const moves = moving.map((i) => leap[i]!);
    for (let k = BASS_FIGURE_MOVES - 1; k < moves.length; k++) {
      const songs = songsWithBassFigure(bassFigureHash(moves, k));
      const [from, end] = [moving[k - BASS_FIGURE_MOVES] ?? first, moving[k + 1] ?? last + 1];
      if (songs) lower(steps, from, end, Math.max(STOCK, RARE_IN_BASSES / songs));
    }
  }
}

/** Weighs each note, from 1 for free melody down to almost nothing. */
export function stockWeights({ pitch, time }: QuantisedLine): number[] {
  const steps: Steps = {
    pitch,
    leap: pitch.map((now, i) => (i ? now - pitch[i - 1]! : 0)),
    gap: time.map((now, i) => (i ? now - time[i - 1]! : 0)),
    weight: pitch.map(() => 1),
  };
  scales(steps);
  evenStretches(steps);
  steadyBasses(steps);
  echoes(steps);
  repeatedNotes(steps);
  chordLines(steps);
  bassFigures(steps, 2);
  bassFigures(steps, 3);
  return steps.weight;
}
