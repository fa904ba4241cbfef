// What a score says of its own title, composer and year.
import type { Piece } from "../music/piece.ts";
import { cleanName } from "./bytes.ts";

/** What MuseScore, Finale and music21 put in a score that was never given a name. */
const PLACEHOLDER =
  /^(Untitled score|\[?Title\]?|Music21( Fragment)?|\[?Composer\]?( \/ arranger)?)$/;
const YEARS = /(?<!\d)(?:1\d|20)\d\d(?!\d)/g;
/** Beside these, a year is that of a life, an arrangement or a copy. */
const OTHER_DATE =
  /\d{4}\s*\??\s*[-–—]|[-–—]\s*\d{4}|[*†©]|\(c\)|\b(b|d|fl|ed|rev|op|no|[a-z]?wv|k|born|died|geb|gest)\b|\b(arr|trans|edit|copy|engrav|typeset|collect|setting|version)/i;
/** The names of a free field that holds the year of the music. A bare "date" may be the file's. */
const YEAR_FIELD =
  /^(year|composed|(year|date).?(of)?.?compos(ed|ition)|composition.?(year|date))$/i;

const given = (text: string): string => text && cleanName(text).replace(PLACEHOLDER, "");

export class Credits {
  title = "";
  /** Where the title is that of a collection or a larger work. */
  movement = "";
  /** What is printed at the head, used where the fields are empty. */
  printedTitle = "";
  #composer = "";
  #printedComposer = "";
  #year: number | undefined;

  /** "A. Writer (1912)" dates the music; "A. Writer (1850-1912)" does not. */
  addComposer(text: string, isPrinted = false): void {
    const credit = given(text);
    const years = credit.match(YEARS);
    const isDated = years?.length === 1 && !OTHER_DATE.test(credit);
    if (isDated) this.addDate(credit);
    const name = isDated ? credit.replace(/[\s,]*\(?(?:ca?\. ?)?\d{4}\)?\.?$/, "") : credit;
    if (/^(arr\b|arranged|transcri)/i.test(name)) return;
    if (isPrinted) this.#printedComposer ||= name;
    else this.#composer ||= name;
  }

  /** When the music was written, published or released. The earliest holds. */
  addDate(text: string): void {
    const year = Number(text.slice(0, 200).match(YEARS)?.[0]);
    if (year) this.#year = Math.min(this.#year ?? year, year);
  }

  addField(name: string, text: string): void {
    if (YEAR_FIELD.test(name)) this.addDate(text);
  }

  get fields(): Pick<Piece, "title" | "artist" | "year"> {
    const [work, movement] = [given(this.title), given(this.movement)];
    const both = !work || work.includes(movement) ? work || movement : `${work}: ${movement}`;
    const artist = this.#composer || this.#printedComposer;
    return {
      title: (both === work ? work : cleanName(both)) || given(this.printedTitle),
      ...(artist && { artist }),
      ...(this.#year && { year: this.#year }),
    };
  }
}
