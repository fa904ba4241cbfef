// Findings as users see them: in bars, notes and semitones.
import { barAt, type Span } from "../../music/grid.ts";
import { lineAt } from "../../music/layers.ts";
import type { Line } from "../../music/line.ts";
import type { Notes, Quarters } from "../../music/notes.ts";
import type { Song } from "../../music/song.ts";
import type { NoteRange } from "./coverage.ts";
import type { Finding } from "./findings.ts";
import { findPhrases, type Phrase } from "./phrases.ts";

export type { Span };

/** A span of a work that may be a recording. Its times are then seconds, and its bars null. */
export interface WorkSpan extends Pick<Span, "from" | "to"> {
  readonly fromBar: number | null;
  readonly toBar: number | null;
  /** Given in both works where either is a recording. */
  readonly fromSeconds?: number;
  readonly toSeconds?: number;
}

/** A span of a recording. */
export const inSeconds = (from: number, to: number): WorkSpan => ({
  from,
  to,
  fromBar: null,
  toBar: null,
  fromSeconds: from,
  toSeconds: to,
});

/** Where a passage lies in one of the two songs. */
export interface Place extends WorkSpan {
  /** Which of the song's lines; 0 is the melody. Parts that are no line are numbered after them. */
  readonly line: number;
  readonly role: Line["role"];
  /** The name of the part that plays it, or its number from 1. */
  readonly part: string;
  /** The song's other statements of the passage. */
  readonly repeats: readonly WorkSpan[];
  /** Whether it involves a phrase that keeps coming back in this song, such as a hook. */
  readonly recurring: boolean;
}

type Heard = readonly [onset: Quarters, duration: Quarters, pitch: number];

/** Two notes that were aligned. */
export interface NotePair {
  readonly query: Heard;
  readonly source: Heard;
  /** The bar of the query's note; null in a recording. */
  readonly bar: number | null;
  /** Equal after the shift, octaves aside. */
  readonly equalPitch: boolean;
  /** Equal time since the pair before, after the change of speed. */
  readonly equalRhythm: boolean;
  /** What the pair adds to the evidence, in nats. */
  readonly weight: number;
  /** Among the few that weigh most: the ones that a songwriter would change. */
  readonly telling: boolean;
}

export interface Passage {
  /** "melody", the default: notes of any part, perhaps varied. "sound": one recording is heard in the other. */
  readonly kind?: "melody" | "sound";
  readonly query: Place;
  readonly source: Place;
  /** Query minus source. For the kind "sound" it may be a fraction. */
  readonly semitones: number;
  /** The query's note values over the source's: 2 when they are doubled. */
  readonly stretch: number;
  /** Where either work is a recording: the query's tempo over the source's. */
  readonly tempo?: number;
  /** For the kind "sound": how many of the source's spectral peaks the query has. */
  readonly peaks?: number;
  /** How many notes were aligned. */
  readonly notes: number;
  /**
   * Only where parts, drums too, are copied note for note: how many notes agree in all. Those that
   * were aligned are their chords' highest.
   */
  readonly copiedNotes?: number;
  readonly equalPitches: number;
  readonly equalRhythms: number;
  /** The most notes in a row that are the same in both, note for note, in pitch and in rhythm. */
  readonly exactRun: number;
  /** The two tunes were aligned from end to end, since that is where most of the evidence lies. */
  readonly wholeTune: boolean;
  /** How often one unrelated pair of such songs shares this much. The first's is that of the pair. */
  readonly chance: number;
  /** It is material that is free to use, and did not count. */
  readonly ignored: boolean;
  readonly pairs: readonly NotePair[];
}

export interface Explanation {
  /** The weightiest first. */
  readonly passages: Passage[];
  /** Whether the two melodies are the same nearly throughout. */
  readonly same: boolean;
  /** Whether so few notes agree that no score can make a finding of it. */
  readonly slight?: boolean;
}

export function spanIn({ grid }: Song, { onset, duration }: Notes, [first, last]: NoteRange): Span {
  return {
    from: onset[first]!,
    to: onset[last]! + duration[last]!,
    fromBar: barAt(grid, onset[first]!),
    toBar: barAt(grid, onset[last]!),
  };
}

export const spanOf = (song: Song, line: number, range: NoteRange): Span =>
  spanIn(song, song.melody.lines[line]!.notes, range);

/** A passage involves a recurring phrase when it holds most of a statement of one of this many notes. */
const PHRASE_NOTES = 6;

const phrases = new WeakMap<Line, Phrase[]>();

export function involvesPhrase(
  { melody, grid }: Song,
  number: number,
  [from, to]: NoteRange,
): boolean {
  const line = melody.lines[number];
  if (!line) return false;
  if (!phrases.has(line)) phrases.set(line, findPhrases(line, grid));
  return phrases
    .get(line)!
    .some(({ statements }) =>
      statements.some(
        ({ first, last }) =>
          last - first + 1 >= PHRASE_NOTES &&
          Math.min(last, to) - Math.max(first, from) >= 0.7 * (last - first),
      ),
    );
}

function sideOf(song: Song, { line, notes: places, repeats }: Finding["query"]) {
  const range = [places[0]!, places.at(-1)!] as const;
  const { notes, role, part } = lineAt(song, line);
  const place: Place = {
    ...spanIn(song, notes, range),
    line,
    role,
    part,
    repeats: repeats.map((repeat) => spanIn(song, notes, repeat)),
    recurring: repeats.length > 0 || involvesPhrase(song, line, range),
  };
  const { onset, duration, pitch } = notes;
  return { place, heard: places.map((i): Heard => [onset[i]!, duration[i]!, pitch[i]!]) };
}

function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** The ratios that speeds stand for, since a gap class is only a quarter of a doubling wide. */
const STRETCHES = [1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4];
const TELLING_SHARE = 0.2;
const MOST_TELLING = 8;

/** The pairs that weigh most, by their places. */
export const tellingAmong = (weights: readonly number[], equalPitch: readonly boolean[]) =>
  new Set(
    [...weights.keys()]
      .filter((k) => equalPitch[k] && weights[k]! > 0)
      .sort((a, b) => weights[b]! - weights[a]!)
      .slice(0, Math.min(MOST_TELLING, Math.ceil(TELLING_SHARE * weights.length))),
  );

function exactRunOf({ adjacent, equalPitch, equalRhythm }: Finding, distances: number[]): number {
  let [run, longest] = [0, 0];
  for (const [k, distance] of distances.entries()) {
    const goesOn = adjacent[k] && equalRhythm[k] && distance === distances[k - 1];
    run = equalPitch[k] ? (goesOn ? run : 0) + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

export function passageOf(query: Song, source: Song, finding: Finding): Passage {
  const { weights, equalPitch, equalRhythm, speed } = finding;
  const { place: ourPlace, heard: ours } = sideOf(query, finding.query);
  const { place: theirPlace, heard: theirs } = sideOf(source, finding.source);
  const telling = tellingAmong(weights, equalPitch);
  const distances = ours.map((note, k) => note[2] - theirs[k]![2]);
  return {
    query: ourPlace,
    source: theirPlace,
    semitones: commonest(
      equalPitch.includes(true) ? distances.filter((_, k) => equalPitch[k]) : distances,
    ),
    stretch: STRETCHES[Math.abs(speed)]! ** Math.sign(speed),
    notes: ours.length,
    equalPitches: equalPitch.filter(Boolean).length,
    equalRhythms: equalRhythm.filter(Boolean).length,
    exactRun: exactRunOf(finding, distances),
    wholeTune: finding.wholeTune,
    chance: finding.chance,
    ignored: finding.ignored,
    pairs: ours.map((note, k) => ({
      query: note,
      source: theirs[k]!,
      bar: barAt(query.grid, note[0]),
      equalPitch: equalPitch[k]!,
      equalRhythm: equalRhythm[k]!,
      weight: Math.round(100 * weights[k]!) / 100,
      telling: telling.has(k),
    })),
  };
}

/** One claim has one figure: the leading passage that counts has the pair's, and no other a smaller one. */
export function withPairsChance(passages: readonly Passage[], ofPair: number): Passage[] {
  const leading = passages.find(({ ignored }) => !ignored);
  return passages.map((passage) => ({
    ...passage,
    chance: passage === leading ? ofPair : Math.max(passage.chance, ofPair),
  }));
}
