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
  return !WORDS.test(line.slice(0, LONGEST_FIELD).replace(TEXT_IN_MUSIC, ""));
}

type Field = [letter: string, value: string];

/** A directive is the same as an "I:" field. */
function fieldIn(line: string): Field | undefined {
  if (!line.startsWith("%%") && !FIELD.test(line)) return undefined;
  const value = line.slice(2, LONGEST_FIELD).replace(/(?<!\\)%.*/, "");
  return [line[0] === "%" ? "I" : line[0]!, value.trim()];
}

/** No header has more fields that matter. */
const MOST_HELD = 1000;

/**
 * A tune runs from its "X:" to the first empty line after its music, or on past that line if more
 * music follows. Tunes pasted from the web are often indented, double-spaced, or without an "X:".
 */
class Tunebook {
  readonly #fileHeader: Settings = {};
  #tune: Tune | undefined;
  #isNumbered = false;
  #isDoubleSpaced = false;
  /** "paused" by an empty line after the music, and "ended" by prose after that. */
  #state: "open" | "paused" | "ended" = "ended";
  /** Fields between tunes: the header of one without an "X:" if a "K:" ends them. */
  #held: Field[] = [];
  #inTextBlock = false;

  /** Returns the tune that this line has shown to be over, if any. */
  read(line: string, blanksBefore: number): Piece | undefined {
    const field = fieldIn(line);
    const [letter, value = ""] = field ?? [];
    if (letter === "I" && /^(begin|end)(text|ps|svg|ml)/.test(value)) {
      this.#inTextBlock = value.startsWith("begin");
    } else if (letter === "X") this.#inTextBlock = false;
    const spacing = this.#isDoubleSpaced && letter !== "T" ? 1 : 0;
    if (this.#state === "open" && blanksBefore > spacing && this.#tune!.hasMusic) {
      this.#state = "paused";
    }
    if (letter !== "X") this.#isDoubleSpaced &&= blanksBefore > 0;
    if (this.#inTextBlock) return;

    if (letter === "X") return this.#begin(true);
    if (!field) {
      if (!line.startsWith("%")) this.#readText(line);
    } else if (this.#state === "open") this.#tune!.field(...field);
    else if (this.#held.length < MOST_HELD) {
      this.#held.push(field);
      if (letter === "K" && this.#holdsHeader()) return this.#begin(false);
    }
  }

  /** A header without a number or music is no tune. */
  finish(): Piece | undefined {
    return this.#isNumbered || this.#tune?.hasMusic ? this.#tune!.piece() : undefined;
  }

  /** Otherwise the fields begin a further section of the tune. */
  #holdsHeader(): boolean {
    return this.#state === "ended" || this.#held.some(([letter]) => letter === "T");
  }

  #begin(isNumbered: boolean): Piece | undefined {
    const finished = this.finish();
    if (isNumbered) {
      for (const [letter, value] of this.#tune ? [] : this.#held) {
        Object.assign(this.#fileHeader, changesBy(letter, value, this.#fileHeader));
      }
      this.#held = [];
    }
    this.#tune = new Tune(this.#fileHeader);
    this.#isNumbered = isNumbered;
    this.#isDoubleSpaced = true;
    this.#resume();
    return finished;
  }

  #resume(): void {
    this.#state = "open";
    for (const field of this.#held.splice(0)) this.#tune!.field(...field);
  }

  #readText(line: string): void {
    if (this.#state === "ended") return;
    if (isMusic(line, this.#state === "open" && this.#tune!.inBody)) {
      this.#resume();
      this.#tune!.music(line);
    } else if (this.#state === "paused") this.#state = "ended";
  }
}

export function* readAbc(text: string): Generator<Piece> {
  const book = new Tunebook();
  for (const [line, blanksBefore] of linesOf(text)) {
    const piece = book.read(line.trimStart(), blanksBefore);
    if (piece) yield piece;
  }
  const last = book.finish();
  if (last) yield last;
}
