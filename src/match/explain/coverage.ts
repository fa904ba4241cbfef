import type { EncodedLine } from "../prepare/encode.ts";
import { TRAIT, TRAITS } from "../prepare/fields.ts";
import { NGRAM_STEPS } from "../prepare/line-features.ts";

/** The first and last note, by their places in a line. */
export type NoteRange = readonly [first: number, last: number];

interface LineNotes {
  readonly line: number;
  readonly notes: readonly number[];
}

interface LineCoverage {
  /** By the note's place in the line; −1 for a grace note. */
  readonly ngrams: number[];
  readonly taken: boolean[];
  readonly matched: boolean[];
  /** Each n-gram's places. */
  readonly places: Map<number, number[]>;
}

/** A stretch that has this share of a passage's n-grams, in their places, states it again. */
const AGAIN = 0.7;
/** A passage's rarest n-grams are followed to about so many places, which only a huge line exceeds. */
const MOST_PLACES = 10_000;

/** Which notes of a song the passages found so far account for. */
export class Coverage {
  readonly #lines: LineCoverage[] = [];

  /** The encoded lines must be unfolded. */
  constructor(encodedLines: readonly EncodedLine[]) {
    for (const { line, length, traits } of encodedLines) {
      this.#lines[line] ??= { ngrams: [], taken: [], matched: [], places: new Map() };
      const { ngrams, taken, matched, places } = this.#lines[line];
      for (let n = 0; n < length; n++) {
        const index = traits[n * TRAITS + TRAIT.index]!;
        // Encoded lines overlap.
        if (index < ngrams.length) continue;
        while (ngrams.length <= index) {
          ngrams.push(-1);
          taken.push(false);
          matched.push(false);
        }
        const ngram = traits[n * TRAITS + TRAIT.ngram]!;
        ngrams[index] = ngram;
        if (!places.get(ngram)?.push(index)) places.set(ngram, [index]);
      }
    }
  }

  /** 1 for each note of an encoded line that lies in a passage already. */
  taken({ line, length, traits }: EncodedLine): Uint8Array {
    const { taken } = this.#lines[line]!;
    return new Uint8Array(length).map((_, n) => +taken[traits[n * TRAITS + TRAIT.index]!]!);
  }

  /** Takes a passage's notes and those of its repeats, and returns the repeats. */
  add(passage: LineNotes, equalPitch: readonly boolean[]): NoteRange[] {
    const { taken, matched } = this.#lines[passage.line]!;
    const repeats = this.#repeatsOf(passage, (note) => taken[note]!);
    const start = passage.notes[0]!;
    for (const [first, last] of [[start, passage.notes.at(-1)!] as const, ...repeats]) {
      taken.fill(true, first, last + 1);
      for (const [k, note] of passage.notes.entries()) {
        if (equalPitch[k]) matched[note - start + first] = true;
      }
    }
    return repeats;
  }

  /** The repeats of a passage beyond those that are known, also where they lie within other passages. */
  furtherRepeats(passage: LineNotes, known: readonly NoteRange[]): NoteRange[] {
    return this.#repeatsOf(passage, (note) => known.some(([a, b]) => a <= note && note <= b));
  }

  /** The other places where a line plays a passage, in any key. */
  #repeatsOf({ line, notes }: LineNotes, isTaken: (note: number) => boolean): NoteRange[] {
    const { ngrams, places } = this.#lines[line]!;
    const first = notes[0]!;
    const last = notes.at(-1)!;
    const own = new Map<number, number>();
    for (let i = last; i >= first + NGRAM_STEPS; i--) if (ngrams[i]! >= 0) own.set(ngrams[i]!, i);
    const voters = [...own]
      .map(([ngram, at]) => ({ at, all: places.get(ngram)! }))
      .sort((a, b) => a.all.length - b.all.length);
    const votes = new Map<number, number>();
    let voted = 0;
    for (let followed = 0; voted < voters.length && followed < MOST_PLACES; voted++) {
      const { at, all } = voters[voted]!;
      for (const i of all) if (i !== at) votes.set(i - at, (votes.get(i - at) ?? 0) + 1);
      followed += all.length;
    }
    const likely = [...votes].filter(([, count]) => count >= AGAIN * voted);
    const claimed = new Set<number>();
    const isUsed = (i: number) => isTaken(i) || (i >= first && i <= last) || claimed.has(i);
    const repeats: NoteRange[] = [];
    for (const [offset] of likely.sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
      const [from, to] = [first + offset, last + offset];
      // A note or two may be shared, as when a phrase ends on the first note of its repeat.
      if (from < 0 || to >= ngrams.length || isUsed(from + 2) || isUsed(to - 2)) continue;
      let agreeing = 0;
      for (let i = first + NGRAM_STEPS; i <= last; i++)
        agreeing += +(ngrams[i] === ngrams[i + offset]);
      if (agreeing < AGAIN * (last - first + 1 - NGRAM_STEPS)) continue;
      for (let i = from; i <= to; i++) claimed.add(i);
      repeats.push([from, to]);
    }
    return repeats.sort((a, b) => a[0] - b[0]);
  }

  /** The share of a line's notes that were matched in pitch, here or wherever their n-gram recurs. */
  share(line: number): number {
    const { ngrams, matched } = this.#lines[line]!;
    const known = new Set(ngrams.filter((_, i) => matched[i]));
    const notes = ngrams.filter((ngram) => ngram >= 0);
    return notes.filter((ngram) => known.has(ngram)).length / notes.length;
  }
}
