// JSON as Python writes it, with NaN and Infinity, and no larger than memory can hold once parsed.
import { checkLimit } from "./limits.ts";

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = [34, 92, 44, 91, 123];
const [CAPITAL_N, CAPITAL_I] = [78, 73];
/** A list or an object takes as much memory as this many numbers. */
const NESTED_VALUES = 8;
const NOT_A_NUMBER = /NaN|-?Infinity/g;
const CUT_WORD = /[-A-Za-z]*$/;
const LONGEST_WORD = "-Infinity".length;

/** Makes a text plain JSON, a stretch at a time. */
export class PlainJson {
  /** How many values have passed, until the caller starts the count again. */
  values = 0;
  #inString = false;
  #isEscaped = false;
  #held = "";

  /** A word at the end is held back until the next stretch, unless this is the last. */
  of(stretch: string, isLast = false): string {
    const text = this.#held + stretch;
    let plain = "";
    let copied = 0;
    let bareFrom = 0;
    let mayHaveWord = false;
    const endBare = (at: number) => {
      if (!mayHaveWord) return;
      plain +=
        text.slice(copied, bareFrom) + text.slice(bareFrom, at).replace(NOT_A_NUMBER, "null");
      [copied, mayHaveWord] = [at, false];
    };
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (this.#isEscaped) this.#isEscaped = false;
      else if (code === QUOTE) {
        endBare(at);
        this.#inString = !this.#inString;
        bareFrom = at + 1;
      } else if (this.#inString) this.#isEscaped = code === BACKSLASH;
      else if (code === COMMA) this.values++;
      else if (code === BRACKET || code === BRACE) this.values += NESTED_VALUES;
      else mayHaveWord ||= code === CAPITAL_N || code === CAPITAL_I;
    }
    this.#held = isLast || this.#inString ? "" : CUT_WORD.exec(text.slice(-LONGEST_WORD))![0];
    const end = text.length - this.#held.length;
    endBare(end);
    return plain + text.slice(copied, end);
  }
}

/** No shorter text can pass the limit. */
const SHORT = 2 ** 20;

/** Throws a `SyntaxError`, or an `InputError` at the limit. */
export function parseJson(text: string): unknown {
  if (text.length < SHORT && !text.includes("NaN") && !text.includes("Infinity"))
    return JSON.parse(text);
  const json = new PlainJson();
  const plain = json.of(text, true);
  checkLimit("values", json.values);
  return JSON.parse(plain);
}
