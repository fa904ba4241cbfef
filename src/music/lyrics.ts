// Sung syllables as words.
import { EARLY } from "./grid.ts";
import type { Quarters } from "./notes.ts";
import type { Piece, Syllable } from "./piece.ts";

/** These scripts put no spaces between words, so each sign stands for one. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** Each with the time of its first syllable. */
export function wordsOf(verse: readonly Syllable[]): Syllable[] {
  const words: { time: Quarters; text: string }[] = [];
  let goesOn = false;
  for (const { time, text } of verse) {
    const own = text.replace(/-$/, "");
    if (goesOn) words.at(-1)!.text += own;
    else words.push({ time, text: own });
    goesOn = own !== text;
  }
  return words;
}

export const joinedWords = (words: readonly Syllable[]): string =>
  words
    .map(({ text }, i) =>
      i && !(UNSPACED.test(text[0] ?? "") && UNSPACED.test(words[i - 1]!.text.at(-1) ?? ""))
        ? ` ${text}`
        : text,
    )
    .join("");

/** The words that are sung between two times, whole, in the first verse that has any there. */
export function lyricsIn({ lyrics = [] }: Piece, from: Quarters, to: Quarters): string {
  for (const verse of lyrics) {
    let first = verse.findIndex(({ time }) => time >= from - EARLY);
    let end = verse.findLastIndex(({ time }) => time < to - EARLY) + 1;
    if (first < 0 || first >= end) continue;
    while (verse[first - 1]?.text.endsWith("-")) first--;
    while (end < verse.length && verse[end - 1]!.text.endsWith("-")) end++;
    return joinedWords(wordsOf(verse.slice(first, end)));
  }
  return "";
}
