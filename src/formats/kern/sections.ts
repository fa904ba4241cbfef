import type { Quarters } from "../../music/notes.ts";
import type { Stretch } from "../../music/piece.ts";
import type { Score } from "../score.ts";

const MOST_PLAYED = 1000;

/** Humdrum's section labels, such as `*>Verse`, and the list `*>[A,A,B]` that orders them. */
export class Sections {
  readonly #score: Score;
  readonly #starts: [label: string, time: Quarters][] = [];
  #order: string[] = [];
  #namedAt: Quarters | undefined;

  constructor(score: Score) {
    this.#score = score;
  }

  read(label: string, time: Quarters): void {
    if (label.startsWith("[")) this.#order = label.slice(1, -1).split(",", MOST_PLAYED);
    if (label.includes("[")) return;
    this.#score.countMark();
    this.#starts.push([label, time]);
    // CoCoPops gives both "Letter>B" and "Label>Verse".
    if (!label.startsWith("Letter>")) this.#namedAt = time;
    else if (this.#namedAt === time) return;
    this.#score.addSection(time, label.slice(label.lastIndexOf(">") + 1));
  }

  finish(end: Quarters): void {
    if (this.#order.length < 2) return;
    const stretches = new Map<string, Stretch>(
      this.#starts.map(([label, time], i, all) => [label, [time, all[i + 1]?.[1] ?? end]]),
    );
    const played = this.#order.map((label) => stretches.get(label.trim()));
    if (played.every((stretch) => stretch !== undefined)) this.#score.played = played;
  }
}
