// MuseScore's own format, versions 2 to 4. Pitches are stored as they sound, but for octave lines.
import { InputError } from "../../base/errors.ts";
import type { Piece } from "../../music/piece.ts";
import { Bar, layOut } from "../bars.ts";
import { checkLimit } from "../limits.ts";
import { Score } from "../score.ts";
import { playerOf, type Sheet, StaffReader } from "./staff.ts";
import { type Element, readTrees } from "./tree.ts";

class ScoreReader implements Sheet {
  readonly score = new Score();
  division = 480;
  readonly starts = [0];
  readonly bars: Bar[] = [];
  /** In the order of the parts. A staff that only mirrors another, as tablature does, has none. */
  readonly #staves: (StaffReader | undefined)[] = [];
  readonly #barsRead = new Map<string, number>();
  isAtConcertPitch = false;

  take(element: Element, staff?: string): void {
    const { name, text } = element;
    if (name === "Measure" && staff !== undefined) this.#readBar(element, staff);
    else if (name === "Part") this.#addPart(element);
    else if (name === "Division") this.division = Number(text) || this.division;
    else if (name === "Style") this.isAtConcertPitch ||= element.numberOf("concertPitch") === 1;
    else if (name === "metaTag") this.#credit(element.attributes.name ?? "", text);
    else if (name === "VBox" && !this.bars.length) {
      for (const each of element.all("Text")) {
        const style = each.textOf("style").toLowerCase();
        if (style === "title") this.score.credits.printedTitle ||= each.textOf("text");
        else if (style === "composer") this.score.credits.addComposer(each.textOf("text"), true);
      }
    }
  }

  #credit(tag: string, text: string): void {
    const { credits } = this.score;
    if (tag === "workTitle") credits.title = text;
    else if (tag === "movementTitle") credits.movement = text;
    else if (tag === "composer") credits.addComposer(text);
    else credits.addField(tag, text);
  }

  #addPart(part: Element): void {
    const instrument = part.child("Instrument");
    const staff = this.score.addStaff(instrument?.textOf("longName") || part.textOf("trackName"));
    const program = Number(instrument?.child("Channel")?.child("program")?.attributes.value);
    if (program >= 0) staff.program = program & 127;
    const player = playerOf(instrument);
    const staves = part.all("Staff");
    const links = staves.map((each) => each.textOf("linkedTo"));
    for (const [i, each] of staves.entries()) {
      // In a part's own file every staff is linked, to one of the full score. Mirrors share theirs.
      const isMirror = i > 0 && !!links[i] && (!links[0] || links.indexOf(links[i]) < i);
      const drums = player.drums || each.child("StaffType")?.attributes.group === "percussion";
      const reader = isMirror ? undefined : new StaffReader(this, staff, i, { ...player, drums });
      checkLimit("parts", this.#staves.push(reader));
    }
  }

  #readBar(measure: Element, staff: string): void {
    // A rest of several bars is stored beside the bars that it stands for.
    if (measure.child("multiMeasureRest")) return;
    const index = this.#barsRead.get(staff) ?? 0;
    checkLimit("bars", index + 1);
    checkLimit("parts", this.#barsRead.set(staff, index + 1).size);
    this.bars[index] ??= new Bar();
    this.#staves[Number(staff) - 1]?.read(measure, index);
  }
}

/** `style` is the style sheet, which version 4 keeps in a file beside the score. */
export function readMuseScore(xml: string, style = ""): Piece {
  const version = /<museScore\s+version="(\d+)\./.exec(xml.slice(0, 2048))?.[1];
  if (Number(version) < 2) {
    throw new InputError(
      "it is a score of MuseScore 1. Open it in a later version and save it again",
    );
  }
  const reader = new ScoreReader();
  reader.isAtConcertPitch = /<concertPitch>1</.test(style);
  readTrees(xml, (element, staff) => reader.take(element, staff));
  layOut(reader.bars, reader.score);
  return reader.score.piece("musescore");
}
