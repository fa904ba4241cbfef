// MusicXML, whether its parts hold bars (partwise) or its bars hold parts (timewise).
import type { Attributes } from "saxen";
import type { Piece } from "../../music/piece.ts";
import { Bar, layOut } from "../bars.ts";
import { checkLimit } from "../limits.ts";
import { Score } from "../score.ts";
import { DamagedXmlError, type Listener, readElements } from "./elements.ts";
import { PartReader } from "./part.ts";

/** An entry of the part list. */
interface Listed {
  name?: string;
  program?: number;
}

class ScoreReader implements Listener {
  readonly score = new Score();
  hidesNotes = false;
  #creditType = "";
  /** The type of the creator, or the name of the free field, that is being read. */
  #field = "";
  readonly #listed = new Map<string, Listed>();
  #listing: Listed = {};
  readonly #bars: Bar[] = [];
  readonly #parts = new Map<string, PartReader>();
  #isTimewise = false;
  #barsRead = 0;
  #part: PartReader | undefined;
  /** The part whose bar is being read. */
  #inside: PartReader | undefined;

  open(name: string, attributes: Attributes): void {
    if (name === "measure") {
      checkLimit("bars", ++this.#barsRead);
      if (!this.#isTimewise) this.#enter();
    } else if (this.#inside) this.#inside.open(name, attributes);
    else if (name === "part") this.#openPart(attributes().id);
    else if (name === "score-timewise") this.#isTimewise = true;
    else if (name === "credit") this.#creditType = "";
    else if (name === "creator") this.#field = attributes().type ?? "";
    else if (name === "miscellaneous-field") this.#field = attributes().name ?? "";
    else if (name === "score-part") {
      this.#listing = {};
      checkLimit("parts", this.#listed.set(attributes().id ?? "", this.#listing).size);
    }
  }

  close(name: string, parent: string, text: string): void {
    if (name === "measure" || name === "part") {
      this.#inside?.endBar();
      this.#inside = undefined;
    } else if (this.#inside) this.#inside.close(name, parent, text);
    else if (name === "part-name") this.#listing.name = text;
    else if (name === "midi-program" && Number(text) >= 1)
      this.#listing.program ??= (Number(text) - 1) & 127;
    else this.#credit(name, text);
  }

  #credit(name: string, text: string): void {
    const { credits } = this.score;
    if (name === "work-title") credits.title = text;
    else if (name === "movement-title") credits.movement = text;
    else if (name === "creator" && /^(composer|artist)$/i.test(this.#field))
      credits.addComposer(text);
    else if (name === "miscellaneous-field") credits.addField(this.#field, text);
    else if (name === "credit-type") this.#creditType = text.trim();
    else if (name === "credit-words" && this.#creditType === "title") credits.printedTitle ||= text;
    else if (name === "credit-words" && this.#creditType === "composer")
      credits.addComposer(text, true);
  }

  piece(): Piece {
    layOut(this.#bars, this.score);
    return this.score.piece("musicxml");
  }

  /** A part without an id is the next one in the list. */
  #openPart(id = [...this.#listed.keys()][this.#parts.size] ?? ""): void {
    this.#part = this.#isTimewise ? this.#parts.get(id) : undefined;
    if (!this.#part) {
      const { name, program } = this.#listed.get(id) ?? {};
      const staff = this.score.addStaff(name);
      if (program !== undefined) staff.program = program;
      this.#part = new PartReader(this.score, staff, this.hidesNotes);
      this.#parts.set(id, this.#part);
    }
    if (!this.#isTimewise) this.#barsRead = 0;
    else if (this.#barsRead) this.#enter();
  }

  #enter(): void {
    while (this.#bars.length < this.#barsRead) this.#bars.push(new Bar());
    this.#inside = this.#part;
    this.#inside?.beginBar(this.#bars[this.#barsRead - 1]!);
  }
}

const BAR_EDGE = /(<measure(?:\s[^<>]*)?(?<!\/)>)|(<\/measure\s*>)|<\/part\s*>/g;

/** Ends a bar where the next begins or its part ends, if it has no closing tag before that. */
function withBarsClosed(xml: string): string {
  let isOpen = false;
  return xml.replace(BAR_EDGE, (tag, opens?: string, closes?: string) => {
    const missing = isOpen && !closes ? "</measure>" : "";
    isOpen = !!opens;
    return missing + tag;
  });
}

function read(xml: string, repair?: string): Piece {
  const reader = new ScoreReader();
  reader.hidesNotes = /print-object\s*=\s*.no[^<>]*>\s*<(?:rest|cue)/.test(xml);
  if (repair) reader.score.repairs.add(repair);
  readElements(xml, reader);
  return reader.piece();
}

export function readMusicXml(xml: string): Piece {
  try {
    return read(xml);
  } catch (error) {
    if (!(error instanceof DamagedXmlError) || xml.includes("<score-timewise")) throw error;
    return read(withBarsClosed(xml), "a bar that is never closed was ended where the next begins");
  }
}
