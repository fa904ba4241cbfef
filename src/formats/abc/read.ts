// Cuts an ABC file into tunes, and tells their fields and music from the prose around them.
import type { Piece } from "../../music/piece.ts";
import { linesOf } from "../text.ts";
import { LEADING_FIELDS } from "./detect.ts";
import { changesBy, LONGEST_FIELD, type Settings } from "./fields.ts";
import { Tune } from "./tune.ts";

/** "E:|" is a note and a repeat sign. */
const FIELD = /^[A-Za-z+]:(?![|:])/;
/** What music may hold as text: chord names, ornaments, fields and comments. */
const TEXT_IN_MUSIC = /"[^"]*"|![^|!]+!|\+[^|+]+\+|\[[A-Za-z]:[^\]]*|%.*/g;
/** Three small letters that are neither notes nor rests nor bowings. */
const WORDS = /^(?:[^h-tw]*[h-tw]){3}/;

/** Music has barlines and no words. Where it is expected, one of the two will do. */
function isMusic(line: string, isExpected: boolean): boolean {
  const hasBarline = line.includes("|");
  if (hasBarline === isExpected) return hasBarline;
  return !WORDS.test(line.slice(0, LONGEST_FIELD).replace(TEXT_IN_MUSIC, ""));
}

type Field = [letter: string, value: string];
/** Both from 1. */
type Place = [line: number, column: number];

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
  #held: [...Field, ...Place][] = [];
  #inTextBlock = false;

  get isInMusic(): boolean {
    return this.#state === "open" && this.#tune!.inBody;
  }

  /** Returns the tune that this line has shown to be over, if any. */
  read(line: string, blanksBefore: number, place: Place): Piece | undefined {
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
    this.#tune?.moveTo(...place);
    if (!field) {
      if (!line.startsWith("%")) this.#readText(line, place);
    } else if (this.#state === "open") this.#tune!.field(...field);
    else if (this.#held.length < MOST_HELD) {
      this.#held.push([...field, ...place]);
      if (letter === "K" && this.#holdsHeader()) return this.#begin(false);
    }
  }

  /** Ends the tune, as an empty line and prose would. */
  close(): void {
    if (this.#tune?.hasMusic) this.#state = "ended";
  }

  /** A header without a number or music is no tune. */
  finish(): Piece | undefined {
    return this.#isNumbered || this.#tune?.hasMusic ? this.#tune!.piece() : undefined;
  }

  /**
   * Otherwise the fields begin a further section or voice of the tune. Where tunes have numbers, a
   * key alone is a change of key.
   */
  #holdsHeader(): boolean {
    const letters = this.#held.map(([letter]) => letter).join("");
    if (this.#state === "ended" || letters.includes("T")) return true;
    return !/^I*[PVw]/.test(letters) && (!this.#isNumbered || /[ML]/.test(letters));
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
    for (const [letter, value, ...place] of this.#held.splice(0)) {
      this.#tune!.moveTo(...place);
      this.#tune!.field(letter, value);
    }
  }

  #readText(line: string, place: Place): void {
    if (this.#state === "ended") {
      if (!this.#tune || !isMusic(line, false)) return;
      this.#tune.repair("music after the tune's end was passed over");
      this.#tune.score.partial ??= `the music on line ${place[0]} comes after the tune's end`;
    } else if (!line.startsWith("```") && isMusic(line, this.isInMusic)) {
      this.#resume();
      this.#tune!.moveTo(...place);
      this.#tune!.music(line);
    } else if (this.#state === "paused") this.#state = "ended";
    else if (this.isInMusic && !line.startsWith("```")) {
      this.#tune!.repair("a line that is not music was passed over");
    }
  }
}

/** The lines that one of folk-rnn's stands for, if it begins with a header. */
function unfolded(line: string): string[] | undefined {
  const [start, fields] = LEADING_FIELDS.exec(line) ?? [];
  if (!start || !fields) return undefined;
  const header = fields.replace(/[[\]]/g, "").trim().split(" ");
  const music = line.slice(start.length).replace(/<\/s>$/, "");
  const isTune = header.length > 1 && header.at(-1)!.startsWith("K") && music.includes("|");
  return isTune || !music ? [...header, music].filter(Boolean) : undefined;
}

export function* readAbc(text: string): Generator<Piece> {
  const book = new Tunebook();
  for (const [indented, blanksBefore, number] of linesOf(text)) {
    const line = indented.trimStart();
    // Within a tune, fields in brackets are changes of meter and key.
    const lines = line[0] === "[" && book.isInMusic && !blanksBefore ? undefined : unfolded(line);
    if (lines && lines.length > 2 && line[0] !== "[") book.close();
    for (const [i, each] of (lines ?? [line]).entries()) {
      const piece = book.read(each, i ? 0 : blanksBefore, [
        number,
        1 + indented.length - line.length,
      ]);
      if (piece) yield piece;
    }
  }
  const last = book.finish();
  if (last) yield last;
}
