import type { Quarters } from "../../music/notes.ts";
import type { Score } from "../score.ts";
import { withAccents } from "../text.ts";

const BARLINE = -1;
/** A syllable with its hyphen, or a sign that passes over one note or the rest of a bar. */
const SYLLABLE = /[^\s*_|-]+-?|[*_|-]/g;

/** "~" joins words under one note. A verse's number is no part of its first word. */
const textOf = (syllable: string): string =>
  /[\\&~\d]/.test(syllable)
    ? withAccents(syllable)
        .replace(/^\d+\.~?|\\$/g, "")
        .replaceAll("~", " ")
    : syllable;

/** Lines up a voice's "w:" fields with its notes. */
export class Lyrics {
  /** The onsets and barlines since the last words, and where the latest line of music begins. */
  #unsung: Quarters[] = [];
  #lineStart = 0;
  /** Those under the last words, which a further verse shares. */
  #sung: Quarters[] = [];
  #verse = 0;

  beginLine(): void {
    this.#lineStart = this.#unsung.length;
  }

  addNote(onset: Quarters): void {
    this.#unsung.push(onset);
  }

  addBarline(): void {
    if (this.#unsung.at(-1) !== BARLINE) this.#unsung.push(BARLINE);
  }

  sing(words: string, score: Score): void {
    const syllables = words.replaceAll("\\-", "\u2010").match(SYLLABLE) ?? [];
    this.#verse = this.#unsung.length ? 0 : this.#verse + 1;
    if (this.#unsung.length) {
      // Words go under the line above them, unless there are enough for earlier lines too.
      const line = this.#unsung.slice(this.#lineStart);
      this.#sung = syllables.length > line.length + 2 ? this.#unsung : line;
      this.#unsung = [];
      this.#lineStart = 0;
    }
    const sung = this.#sung;
    let at = 0;
    for (const syllable of syllables) {
      if (syllable === "|") {
        at = sung.indexOf(BARLINE, at) + 1 || sung.length;
        continue;
      }
      if (sung[at] === BARLINE) at++;
      if (at >= sung.length) return;
      if (/\p{L}/u.test(syllable))
        score.addSyllable(sung[at]!, textOf(syllable), this, this.#verse);
      at++;
    }
  }
}
