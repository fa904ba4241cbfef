// Humdrum: each **kern spine is a part, at sounding pitch. Other spines give only syllables.
import { InputError } from "../../base/errors.ts";
import type { Quarters } from "../../music/notes.ts";
import type { Piece } from "../../music/piece.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { Score, type Staff } from "../score.ts";
import { linesOf, sumOf, withAccents } from "../text.ts";
import { lengthOf, soundsOf } from "./token.ts";

interface Spine {
  readonly staff?: Staff;
  readonly sung: boolean;
  /** When its latest note or rest ends. */
  busyUntil: Quarters;
  /** Under a time base, notes may have no length of their own: these wait for the next event. */
  held: { onset: Quarters; pitch: number; tiedOn: boolean }[];
}

const SUNG = /^\*\*(text|silbe)/;
/** A note without a length lasts to the next one, but no longer than this. */
const LONGEST_HELD: Quarters = 2;
/** With more tokens than this missing from its lines, a file is not worth reading on. */
const MOST_MISSING = 100_000;

class Reader {
  readonly score = new Score();
  /** Whether every spine has been closed. */
  ended = false;
  #spines: Spine[] = [];
  #time: Quarters = 0;
  #missing = 0;
  #meterSetAt: Quarters | undefined;
  /** The length of every line, where `*tb` sets one. */
  #timeBase: Quarters | undefined;

  read(line: string): void {
    if (line.startsWith("!")) return;
    const tokens = line.includes("\t") ? line.split(/\t+/, LIMITS.parts + 1) : [line];
    checkLimit("parts", Math.max(tokens.length, this.#spines.length));
    this.#missing += Math.max(this.#spines.length - tokens.length, 0);
    if (this.#missing > MOST_MISSING)
      throw new InputError("it is a damaged Humdrum file: its lines have too few spines");
    if (line.startsWith("*")) this.#interpret(tokens);
    else if (line.startsWith("=")) this.score.addBarline(this.#time);
    else this.#play(tokens);
  }

  finish(): Piece {
    for (const spine of this.#spines) this.#release(spine);
    return this.score.piece("kern");
  }

  #interpret(tokens: string[]): void {
    const before = this.#spines;
    this.#spines = [];
    let exchanging: number | undefined;
    for (const [i, token] of tokens.entries()) {
      const spine = token.startsWith("**") ? this.#open(token) : before[i];
      if (!spine) continue;
      if (token === "*-" || (token === "*v" && tokens[i - 1] === "*v")) this.#release(spine);
      else if (token === "*x" && exchanging !== undefined) {
        this.#spines.push(...this.#spines.splice(exchanging, 1, spine));
        exchanging = undefined;
        continue;
      } else this.#spines.push(spine);
      if (token === "*x") exchanging = this.#spines.length - 1;
      else if (token === "*^") this.#spines.push({ ...spine, held: [] });
      else if (token === "*+") this.#spines.push(this.#open(""));
      else this.#mark(spine, token);
    }
    for (const spine of before.slice(tokens.length)) this.#spines.push(spine);
    this.ended = !this.#spines.length;
  }

  #open(kind: string): Spine {
    const staff = kind.trim() === "**kern" ? this.score.addStaff() : undefined;
    return { staff, sung: SUNG.test(kind), busyUntil: 0, held: [] };
  }

  #mark(spine: Spine, token: string): void {
    const { staff } = spine;
    if (token.startsWith("*MM")) this.score.addTempo(this.#time, Number.parseFloat(token.slice(3)));
    const meter = /^\*M([\d+]+)\/(\d+(?:%\d+)?)/.exec(token);
    // A change of meter may stand in a spine of chords alone.
    if (meter && (staff || this.#meterSetAt !== this.#time)) {
      this.#meterSetAt = this.#time;
      // The beat is a note's length: "0" is a breve, and "3%2" a third of one.
      this.score.addMeter(this.#time, sumOf(meter[1]!), 4 / lengthOf(meter[2]!)!);
    }
    if (!staff) return;
    if (token.startsWith("*tb")) this.#timeBase = lengthOf(token);
    else if (token.startsWith('*I"')) staff.name = token.slice(3);
    else if (token === "*ICvox" || token === "*Ivox") staff.name ||= "voice";
    else if (token === "*VRlead" || token === "*Hstimme") staff.name = "lead vocal";
    else if (token.startsWith("*VR") || token === "*Nstimme") staff.name = "backing";
    else if (token === "*clefX") staff.drums = true;
  }

  #play(tokens: string[]): void {
    if (tokens.length !== this.#spines.length) {
      this.score.repairs.add(
        "a line has the wrong number of spines; it was read as far as it goes",
      );
    }
    let next = Infinity;
    let moves = false;
    for (let i = 0; i < this.#spines.length; i++) {
      const spine = this.#spines[i]!;
      const token = tokens[i] ?? ".";
      if (token !== "." && spine.sung && /\p{L}/u.test(token)) this.score.addSyllable(this.#time);
      if (token !== "." && spine.staff) moves = this.#sound(spine, spine.staff, token) || moves;
      if (spine.busyUntil > this.#time + 1e-6) next = Math.min(next, spine.busyUntil);
    }
    // A line on which no part moves, such as a grace note's, takes no time.
    if (this.#timeBase) this.#time += this.#timeBase;
    else if (moves && next < Infinity) this.#time = next;
  }

  /** Tells whether the token takes time. */
  #sound(spine: Spine, staff: Staff, token: string): boolean {
    const sounds = soundsOf(token);
    if (sounds.some(({ grace }) => grace)) return false;
    this.#release(spine);
    let first: Quarters | undefined;
    for (const { length = first, pitch, tiedOn } of sounds) {
      first ??= length;
      if (pitch === undefined) continue;
      if (length === undefined) spine.held.push({ onset: this.#time, pitch, tiedOn });
      else this.score.addNote(staff, this.#time, length, pitch, tiedOn);
    }
    if (first) spine.busyUntil = this.#time + first;
    return Boolean(first);
  }

  #release({ staff, held }: Spine): void {
    for (const { onset, pitch, tiedOn } of held.length ? held.splice(0) : held) {
      const length = tiedOn ? this.#time - onset : Math.min(this.#time - onset, LONGEST_HELD);
      this.score.addNote(staff!, onset, length, pitch, tiedOn);
    }
  }
}

/** A file holds several pieces where one's spines all end and another's begin. */
export function* readKern(text: string): Generator<Piece> {
  let reader = new Reader();
  /** A title after the end of a piece that has one belongs to the next. */
  let nextTitle = "";
  for (const [line] of linesOf(text)) {
    if (line.includes("**") && /^\s*\*\*\S+ +\*\*/.test(line)) {
      throw new InputError("it is Humdrum with spaces between its spines, where tabs must stand");
    }
    if (reader.ended && /^(\*\*|!!!!SEGMENT)/.test(line)) {
      yield reader.finish();
      reader = new Reader();
      [reader.score.title, nextTitle] = [nextTitle, ""];
    }
    const title = line.startsWith("!!!OTL") && withAccents(line.slice(line.indexOf(":") + 1));
    if (!title) reader.read(line);
    else if (!reader.score.title) reader.score.title = title;
    else if (reader.ended) nextTitle ||= title;
  }
  yield reader.finish();
}
