// Cuts an ABC file into tunes, and tells their fields and music from the prose around them.
import type { Piece } from "../../music/piece.ts";
import { linesOf } from "../text.ts";
import { changesBy, LONGEST_FIELD, type Settings } from "./fields.ts";
import { Tune } from "./tune.ts";

/** "E:|" is a note and a repeat sign. */
const FIELD = /^[A-Za-z+]:(?![|:])/;
/** What music may hold as text: chord names, ornaments, fields and comments. */
const TEXT_IN_MUSIC = /"[^"]*"|![^\s|!]+!|\+[^\s|+]+\+|\[[A-Za-z]:[^\]]*|%.*/g;
/** Three small letters that are neither notes nor rests nor bowings. */
const WORDS = /^(?:[^h-tw]*[h-tw]){3}/;

/** Music has barlines and no words. Where it is expected, one of the two will do. */
function isMusic(line: string, isExpected: boolean): boolean {
  const hasBarline = line.includes("|");
  if (hasBarline === isExpected) return hasBarline;
  return !WORDS.test(line.replace(TEXT_IN_MUSIC, ""));
}

/** A line as a field's letter and value. A directive is the same as an "I:" field. */
function fieldIn(line: string): [letter: string, value: string] | undefined {
  if (!line.startsWith("%%") && !FIELD.test(line)) return undefined;
  const value = line.slice(2, LONGEST_FIELD).replace(/(?<!\\)%.*/, "");
  return [line[0] === "%" ? "I" : line[0]!, value.trim()];
}

/**
 * A tune runs from its "X:" to the first empty line after its music, or on past that line if more
 * music follows. Tunes pasted from the web are often indented, double-spaced, or without an "X:".
 */
export function* readAbc(text: string): Generator<Piece> {
  const opening = /^[ \t]*X:/m.test(text) ? "T" : "TMLK";
  const fileHeader: Settings = {};
  let tune: Tune | undefined;
  let isNumbered = false;
  let isFirst = true;
  /** Whether an empty line has come since the tune's music, and whether prose has come since that. */
  let paused = false;
  let ended = false;
  let inTextBlock = false;
  const finished = () => (tune && (isNumbered || tune.hasMusic) ? [tune.piece()] : []);

  for (const [untrimmed, afterBlank] of linesOf(text)) {
    const line = untrimmed.trimStart();
    const [letter, value = ""] = fieldIn(line) ?? [];
    if (letter === "I" && /^(begin|end)(text|ps|svg|ml)/.test(value)) {
      inTextBlock = value.startsWith("begin");
    } else if (letter === "X") inTextBlock = false;
    paused ||= afterBlank && !!tune?.hasMusic;
    if (inTextBlock || (!letter && line.startsWith("%"))) continue;

    if (
      letter === "X" ||
      (letter && (tune ? paused && letter === "T" : opening.includes(letter)))
    ) {
      yield* finished();
      isFirst &&= letter !== "X";
      [tune, isNumbered, paused, ended] = [new Tune(fileHeader), letter === "X", false, false];
    }
    if (letter && isFirst && opening === "T" && "LMI".includes(letter)) {
      Object.assign(fileHeader, changesBy(letter, value, fileHeader));
    }
    if (!tune || ended) continue;
    if (letter) tune.field(letter, value);
    else if (isMusic(line, tune.inBody && !paused)) {
      tune.music(line);
      paused = false;
    } else ended = paused;
  }
  yield* finished();
}
