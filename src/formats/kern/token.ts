import type { Quarters } from "../../music/notes.ts";
import { memoised } from "../memoised.ts";
import { SEMITONES } from "../note-names.ts";

/** One note or rest of a **kern spine. */
export interface KernSound {
  readonly length: Quarters | undefined;
  /** A rest has none, even where letters give its place on the staff. */
  readonly pitch: number | undefined;
  readonly tiedOn: boolean;
  readonly tiedFrom: boolean;
  readonly grace: boolean;
}

const RHYTHM = /(\d+)(?:%(\d+))?/;
const PITCH = /([a-gA-G])\1{0,9}/;

function occurrences(token: string, mark: string): number {
  let count = 0;
  for (let at = token.indexOf(mark); at >= 0; at = token.indexOf(mark, at + 1)) count++;
  return count;
}

/** "4." is a dotted quarter, "0" a breve, "3%2" two thirds of a whole note. */
export function lengthOf(token: string): Quarters | undefined {
  const [, digits, over = 1] = RHYTHM.exec(token) ?? [];
  if (!digits) return undefined;
  const plain = Number(digits) ? (4 * Number(over)) / Number(digits) : 4 * 2 ** digits.length;
  return plain * (2 - 0.5 ** occurrences(token, "."));
}

function pitchOf(token: string): number | undefined {
  const letters = token.includes("r") ? undefined : PITCH.exec(token)?.[0];
  if (!letters) return undefined;
  const name = letters[0]!.toUpperCase();
  const octave = letters[0] === name ? 4 - letters.length : 3 + letters.length;
  return 12 * (octave + 1) + SEMITONES[name]! + occurrences(token, "#") - occurrences(token, "-");
}

const LARGEST_CHORD = 128;

/** The notes of a chord, or one note or rest. */
export const soundsOf = memoised((token): readonly KernSound[] =>
  token.split(" ", LARGEST_CHORD).map((each) => ({
    length: lengthOf(each),
    pitch: pitchOf(each),
    tiedOn: each.includes("[") || each.includes("_"),
    tiedFrom: each.includes("]") || each.includes("_"),
    grace: each.includes("q") || each.includes("Q"),
  })),
);
