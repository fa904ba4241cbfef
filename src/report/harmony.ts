// Chords and words for the terminal.
import type { PassageInFull } from "../match/beside/in-full.ts";
import type { SharedProgression } from "../match/beside/progressions.ts";
import type { SharedPhrase } from "../match/beside/words.ts";
import { keyOfChords, romanNumeral } from "../music/harmony/symbols.ts";
import { type Key, transposed } from "../music/key.ts";
import type { ChordSymbol } from "../music/piece.ts";
import { harmonyText, hasChordsToShow, moment, runBars } from "./beside.ts";
import { plural, printable } from "./text.ts";
import { shift } from "./words.ts";

const MOST = { chords: 12, letters: 120 };

function chordLine(song: string, chords: readonly ChordSymbol[], key: Key): string[] {
  if (!chords.length) return [];
  const shown = chords.slice(0, MOST.chords).map(({ symbol }) => symbol);
  const more = chords.length > shown.length ? " …" : "";
  const numerals = shown.map((symbol) => romanNumeral(symbol, key) || "–");
  return [printable(`Chords of ${song}: ${shown.join(" ")}${more} (${numerals.join(" ")}${more})`)];
}

const wordLine = (song: string, text: string) =>
  text
    ? [
        printable(
          `Words of ${song}: ${text.length > MOST.letters ? `${text.slice(0, MOST.letters)}…` : text}`,
        ),
      ]
    : [];

export function besideLines(passage: PassageInFull): string[] {
  const { query, source, semitones, key } = passage;
  const chords = [
    ...chordLine("A", query.chords, key),
    ...chordLine("B", source.chords, transposed(key, -semitones)),
    ...harmonyText(passage),
  ];
  return [
    ...(hasChordsToShow(passage) ? chords : []),
    ...wordLine("A", query.lyrics),
    ...wordLine("B", source.lyrics),
  ];
}

export function progressionLines(progressions: readonly SharedProgression[] = []): string[] {
  return progressions.flatMap(({ query, source, semitones }) => {
    const key = keyOfChords(query.chords.map(({ symbol }) => symbol));
    const estimated = query.chordsEstimated || source.chordsEstimated ? "; some are estimated" : "";
    return [
      `${plural(query.chords.length, "chord")} in a row: ${runBars(query)} of A ↔ ${runBars(source)} of B, ${shift({ semitones })}${estimated}`,
      ...[
        ...chordLine("A", query.chords, key),
        ...chordLine("B", source.chords, transposed(key, -semitones)),
      ].map((line) => `  ${line}`),
    ];
  });
}

export const phraseLines = (phrases: readonly SharedPhrase[]): string[] =>
  phrases.map(({ text, query, source }) =>
    printable(`Both have the words “${text}”: A in ${moment(query)}, B in ${moment(source)}.`),
  );
