// Cuts a line of ABC music into its signs, and says what it had to pass over.
import { typedChord } from "../chords.ts";
import { type SignKind, signIn } from "../repeats.ts";

const SIGN = new RegExp(
  [
    /[xzXZ][\d/]*/, // a rest
    /(?::{0,4}\[?\|[|\]]*:*|::+)(?:\d[\d,-]*)?|\[\d[\d,-]*/, // a barline, or an ending's number
    /\^\^|__|[_^][\d/]*|=/, // an accidental
    /\[[A-Za-z]:(?![|:])[^\]]*\]?/, // a field
    /\[(?=[^[\]|]{0,400}(?:\]|$))|\][\d/]*/, // the ends of a chord, which mail may have wrapped
    /\(\d+(?::\d*){0,2}|\(&|&\)?|>+|<+|-/,
    /\{(?=[^{}|]{0,400}\})\/?|\}/, // the ends of grace notes
    /(?<=\|\s?)\/\/?(?=\s?:?\|)/, // a repeat-bar sign
  ]
    .map(({ source }) => source)
    .join("|"),
  "y",
);

/** Spaces, slurs, line breaks, and the ornaments that the standard gives a letter. */
const SILENT = " \t\u00a0`().~\\$HLMOPSTuv";
const SPACER = /y[\d.]*/y;
/** Two small letters that are no signs show a run of letters to be a word. */
const WORD = /(?<![A-Za-z])(?=(?:[A-Za-gu-vx-z]{0,20}[h-tw]){2})[A-Za-z]+/y;
const HAS_WORDS = /[h-tw]|D\.[CS]\./;
/** Between two "!" that are line breaks, as they were before version 2. */
const ONLY_NOTES = /^(?=.*[A-Ga-g])(?=.*[A-G\d ])[A-Ga-gzx\d ,'/^_=<>()[\]~-]+$/;
/** Before version 2 of the standard "+CE+" was a chord; "+ff+" is a dynamic. */
const OLD_CHORD = /^\+(?!f+\+|\d\+)[_^=A-Ga-g,'\d/-]+\+$/;
const QUOTED = /"(?:\\.|[^"\\]){0,400}"/y;
/** No decoration is longer. */
const LONGEST_TEXT = 100;

export interface Reader {
  /** `column` counts from 0. Quoted text keeps its quotes. */
  take(sign: string, column: number): void;
  repair(column: number, what: string): void;
  jumpSign(kind: SignKind | undefined): void;
  /** Whether a "U:" field has made this letter a decoration. */
  defines(letter: string): boolean;
}

function matchAt(pattern: RegExp, line: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.test(line) ? line.slice(at, pattern.lastIndex) : "";
}

/** A quote that is never closed would pair off with the next chord's, and swallow the notes between. */
function quotedAt(line: string, at: number, isOdd: boolean): string {
  const quoted = matchAt(QUOTED, line, at);
  const text = quoted.slice(1, -1);
  if (!isOdd && !text.includes("|")) return quoted;
  const isAnnotation = /^[\^_<>@]/.test(text) || /[h-tw].*[h-tw]/.test(text);
  if (text.includes("|")) return isAnnotation && !isOdd ? quoted : "";
  return isAnnotation || typedChord(text) || !ONLY_NOTES.test(text) ? quoted : "";
}

/** "!trill!" or "+D.C. al fine+", with its ends. */
function decorationAt(line: string, at: number): string {
  const ahead = line.slice(at + 1, at + LONGEST_TEXT);
  const text = ahead.slice(0, Math.max(ahead.indexOf(line[at]!), 0));
  const whole = line.slice(at, at + text.length + 2);
  if (!text || text.includes("|")) return "";
  if (OLD_CHORD.test(whole)) return whole;
  const isMusic = /[\s"[\]]/.test(text)
    ? text.includes('"') || text.includes("[") || !HAS_WORDS.test(text)
    : ONLY_NOTES.test(text);
  return isMusic ? "" : whole;
}

/** Past a note's octave marks, a mistaken "#", and its length. */
function noteEnd(line: string, start: number): number {
  let at = start + 1;
  for (
    let hasSharp = false;
    line[at] === "," || line[at] === "'" || (line[at] === "#" && !hasSharp);
    at++
  ) {
    hasSharp ||= line[at] === "#";
  }
  // "/" comes just before the digits.
  while (at < line.length && line[at]! >= "/" && line[at]! <= "9") at++;
  return at;
}

function hasOddQuotes(line: string): boolean {
  let isOdd = false;
  for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) {
    if (!at || line[at - 1] !== "\\") isOdd = !isOdd;
  }
  return isOdd;
}

export function readSigns(line: string, reader: Reader): void {
  const mayHaveWords = /[h-tw][A-Za-z]{0,20}[h-tw]/.test(line);
  let isOdd = hasOddQuotes(line);
  for (let at = 0; at < line.length; ) {
    const char = line[at]!;
    if (char === "%") return;
    const isNote = (char >= "A" && char <= "G") || (char >= "a" && char <= "g");
    let sign = mayHaveWords ? matchAt(WORD, line, at) : "";
    if (sign) reader.repair(at, `the word "${sign.slice(0, 30)}" was passed over`);
    else if (isNote) {
      sign = line.slice(at, noteEnd(line, at));
      reader.take(sign, at);
    } else if (char === '"') {
      sign = quotedAt(line, at, isOdd);
      if (sign) reader.take(sign, at);
      else {
        isOdd = !isOdd;
        // "Am" and "D7" cannot be notes.
        const word = matchAt(/"[^\s|"]{0,12}(?![^\s|])/y, line, at);
        sign = /[m#7]|sus|aug/.test(word) && typedChord(word.slice(1)) ? word : char;
        if (sign !== char) reader.take(`${sign}"`, at);
        reader.repair(at, "a quotation mark that is never closed was passed over");
      }
    } else if (char === "!" || char === "+") {
      sign = decorationAt(line, at);
      if (OLD_CHORD.test(sign)) {
        const length = matchAt(/[\d/]*/y, line, at + sign.length);
        const column = at;
        readSigns(`[${sign.slice(1, -1)}]${length}`, {
          ...reader,
          take: (each) => reader.take(each, column),
        });
        sign += length;
      } else if (sign) reader.jumpSign(signIn(sign.slice(1, -1)));
      else if (char === "+") reader.repair(at, '"+" was passed over');
    } else if (char !== " ") {
      sign = matchAt(SIGN, line, at);
      if (sign) reader.take(sign, at);
      else if ((char === "S" || char === "O") && !reader.defines(char))
        reader.jumpSign(char === "S" ? "segno" : "coda");
      else if (char === "y") sign = matchAt(SPACER, line, at);
      else if (!SILENT.includes(char) && !reader.defines(char)) {
        const shown = /[!-~]/.test(char) ? `"${char}"` : "a character";
        reader.repair(at, `${shown} is no sign here, and was passed over`);
      }
    }
    at += sign.length || 1;
  }
}
