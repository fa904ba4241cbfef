import type { Quarters } from "../music/notes.ts";
import type { ChordSymbol, Piece, Section, Syllable } from "../music/piece.ts";
import { cleanName } from "./bytes.ts";

/** Changes in time order. Of several at one time, the last one holds. */
export function inTimeOrder<T extends { readonly time: Quarters }>(changes: readonly T[]): T[] {
  if (changes.every(({ time }, i) => !i || time > changes[i - 1]!.time)) return changes.slice();
  return changes
    .toSorted((a, b) => a.time - b.time)
    .filter((change, i, sorted) => change.time !== sorted[i + 1]?.time);
}

export const distinctTimes = (times: readonly Quarters[]): Quarters[] =>
  times.toSorted((a, b) => a - b).filter((time, i, sorted) => time !== sorted[i - 1]);

const firstAtEachTime = (chords: readonly ChordSymbol[]): ChordSymbol[] =>
  chords
    .toSorted((a, b) => a.time - b.time)
    .filter(({ time }, i, all) => time !== all[i - 1]?.time);

/** Most words need no cleaning, which would cost more than reading them. */
const isClean = (text: string): boolean => text.length < 50 && !/[\0- \x7f-\xa0]/.test(text);

/** A piece's words, chords and sections, each in time order and only if it has any. */
export function textsOf(
  verses: readonly Syllable[][],
  chords: readonly ChordSymbol[],
  marks: readonly Section[],
): Pick<Piece, "lyrics" | "chords" | "sections"> {
  const lyrics = verses
    .filter((verse) => verse.length)
    .map((verse) =>
      verse
        .map((each) => (isClean(each.text) ? each : { ...each, text: cleanName(each.text) }))
        .sort((a, b) => a.time - b.time),
    );
  const sections = inTimeOrder(
    marks.map(({ time, name }) => ({ time, name: cleanName(name) })).filter(({ name }) => name),
  );
  return {
    ...(lyrics.length && { lyrics }),
    // Of two chords at one time, the second is an alternative or another part's.
    ...(chords.length && { chords: firstAtEachTime(chords) }),
    ...(sections.length && { sections }),
  };
}
