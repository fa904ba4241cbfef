// Where a passage lies in its two lines, and what kind of lines they are.
import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "../prepare/fields.ts";
import { HABITS } from "../prepare/habits.ts";
import type { AlignedPassage } from "./shared-passage.ts";
import { keyAgreement, keyProfile } from "./vocabulary.ts";

const both = (name: string) => [`${name}Less`, `${name}More`];

export const SURROUNDINGS = [
  "localKeyAgreement",
  "pairs",
  ...["phraseStart", "phraseEnd", "coverage", "length"].flatMap(both),
  ...HABITS.flatMap((habit) => [`${habit}Apart`, `${habit}Mean`]),
];

/** Notes on either side of a passage that show its key. */
const AROUND = 20;

const holdAt = ({ traits }: EncodedLine, note: number) =>
  note < 0 ? 1 : traits[note * TRAITS + TRAIT.hold]!;

/** A phrase begins after a held note, perhaps with one note of its own before the passage. */
const startsPhrase = (line: EncodedLine, note: number) =>
  Math.max(holdAt(line, note - 1), holdAt(line, note - 2) - 0.3);

function localKey(line: EncodedLine, first: number, last: number): number[] {
  const classes = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (let n = Math.max(0, first - AROUND); n <= last + AROUND && n < line.length; n++) {
    classes[line.records[n * RECORD + FIELD.pitchClass]!]! += 1.25 + 0.75 * holdAt(line, n);
  }
  return keyProfile(classes);
}

/** One number for each of `SURROUNDINGS`. */
export function surroundingsOf(
  query: EncodedLine,
  source: EncodedLine,
  found: AlignedPassage,
): number[] {
  const { path, first } = found;
  const last = Math.max(found.end - 1, first);
  const [from, to] = [path.query[first] ?? 0, path.query[last] ?? 0];
  const [start, end] = [path.source[first] ?? 0, path.source[last] ?? 0];
  const values = [
    keyAgreement(localKey(query, from, to), localKey(source, start, end), path.shift),
    Math.log(last - first + 1),
  ];
  const addBoth = (a: number, b: number) => values.push(Math.min(a, b), Math.max(a, b));
  addBoth(startsPhrase(query, from), startsPhrase(source, start));
  addBoth(holdAt(query, to), holdAt(source, end));
  addBoth((to - from + 1) / query.length, (end - start + 1) / source.length);
  addBoth(Math.log(query.length), Math.log(source.length));
  for (let habit = 0; habit < HABITS.length; habit++) {
    const [ours, theirs] = [query.habits[habit]!, source.habits[habit]!];
    values.push(Math.abs(ours - theirs), (ours + theirs) / 2);
  }
  return values;
}
