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

export function distinctTimes(times: readonly Quarters[]): Quarters[] {
  const ascends = times.every((time, i) => !i || time >= times[i - 1]!);
  const sorted = ascends ? times : times.toSorted((a, b) => a - b);
  return sorted.filter((time, i) => !i || time !== sorted[i - 1]);
}

const sortedByTime = <T extends { readonly time: Quarters }>(items: readonly T[]): readonly T[] =>
  items.every(({ time }, i) => !i || time >= items[i - 1]!.time)
    ? items
    : items.toSorted((a, b) => a.time - b.time);

const firstAtEachTime = (chords: readonly ChordSymbol[]): ChordSymbol[] =>
  sortedByTime(chords).filter(({ time }, i, all) => !i || time !== all[i - 1]!.time);

/** Most words need no cleaning, which would cost more than reading them. */
function isClean(text: string): boolean {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code <= 32 || (code >= 127 && code <= 160) || code >= 0x1680) return false;
  }
  return text.length < 50;
}

/** A piece's words, chords and sections, each in time order and only if it has any. */
export function textsOf(
  verses: readonly Syllable[][],
  chords: readonly ChordSymbol[],
  marks: readonly Section[],
): Pick<Piece, "lyrics" | "chords" | "sections"> {
  const lyrics = verses
    .map((verse) =>
      sortedByTime(verse).map((each) =>
        isClean(each.text) ? each : { ...each, text: cleanName(each.text) },
      ),
    )
    .map((verse) => verse.filter(({ text }) => text))
    .filter((verse) => verse.length);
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
