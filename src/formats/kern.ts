// Humdrum: each **kern spine is a part, at sounding pitch. Other spines give only syllables.
import { InputError } from "../music/errors.ts";
import type { Quarters } from "../music/notes.ts";
import type { Piece } from "../music/piece.ts";
import { checkLimit } from "./limits.ts";
import { Score, SEMITONES, type Staff } from "./score.ts";

interface Spine {
  readonly staff?: Staff;
  readonly sung: boolean;
  /** When its latest note or rest ends. */
  busyUntil: Quarters;
  /** Under a time base, notes may have no length of their own: these wait for the next event. */
  held: { onset: Quarters; pitch: number; tiedOn: boolean }[];
}

const SUNG = /^\*\*(text|silbe)/;
const RHYTHM = /(\d+)(?:%(\d+))?/;
const PITCH = /([a-gA-G])\1*/;
/** A note without a length lasts to the next one, but no longer than this. */
const LONGEST_HELD: Quarters = 2;

/** "4." is a dotted quarter, "0" a breve, "3%2" two thirds of a whole note. */
function lengthOf(token: string): Quarters | undefined {
  const [, digits, over = 1] = RHYTHM.exec(token) ?? [];
  if (!digits) return undefined;
  const plain = Number(digits) ? (4 * Number(over)) / Number(digits) : 4 * 2 ** digits.length;
  return plain * (2 - 0.5 ** occurrences(token, "."));
}

function occurrences(token: string, mark: string): number {
  let count = 0;
  for (let at = token.indexOf(mark); at >= 0; at = token.indexOf(mark, at + 1)) count++;
  return count;
}

function pitchOf(token: string): number | undefined {
  const letters = token.includes("r") ? undefined : PITCH.exec(token)?.[0];
  if (!letters) return undefined;
  const name = letters[0]!.toUpperCase();
  const octave = letters[0] === name ? 4 - letters.length : 3 + letters.length;
  return 12 * (octave + 1) + SEMITONES[name]! + occurrences(token, "#") - occurrences(token, "-");
}

class Reader {
  readonly score = new Score();
  /** Whether every spine has been closed. */
  ended = false;
  #spines: Spine[] = [];
  #time: Quarters = 0;
  #meterSetAt: Quarters | undefined;
  /** The length of every line, where `*tb` sets one. */
  #timeBase: Quarters | undefined;

  read(line: string): void {
    if (line.startsWith("!")) {
      this.score.title ||= /^!!!OTL[^:]*:(.*)/.exec(line)?.[1] ?? "";
      return;
    }
    const tokens = line.split(/\t+/);
    checkLimit("parts", tokens.length);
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
    for (const [i, token] of tokens.entries()) {
      const spine = token.startsWith("**") ? this.#open(token) : before[i];
      if (!spine) continue;
      if (token === "*-" || (token === "*v" && tokens[i - 1] === "*v")) this.#release(spine);
      else if (token === "*x" && tokens[i - 1] === "*x") this.#spines.splice(-1, 0, spine);
      else this.#spines.push(spine);
      if (token === "*^") this.#spines.push({ ...spine, held: [] });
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
    const meter = /^\*M([\d+]+)\/(\d+)/.exec(token);
    // A change of meter may stand in a spine of chords alone.
    if (meter && (staff || this.#meterSetAt !== this.#time)) {
      this.#meterSetAt = this.#time;
      const beats = meter[1]!.split("+").reduce((sum, each) => sum + Number(each), 0);
      this.score.addMeter(this.#time, beats, Number(meter[2]) || 0.5);
    }
    if (!staff) return;
    if (token.startsWith("*tb")) this.#timeBase = lengthOf(token);
    else if (token.startsWith('*I"')) staff.name = token.slice(3);
    else if (token === "*ICvox") staff.name ||= "voice";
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
    for (const [i, spine] of this.#spines.entries()) {
      const token = tokens[i] ?? ".";
      if (token !== "." && spine.sung && /\p{L}/u.test(token))
        this.score.syllables.push(this.#time);
      if (token !== "." && spine.staff) moves = this.#sound(spine, spine.staff, token) || moves;
      if (spine.busyUntil > this.#time + 1e-6) next = Math.min(next, spine.busyUntil);
    }
    // A line on which no part moves, such as a grace note's, takes no time.
    if (this.#timeBase) this.#time += this.#timeBase;
    else if (moves && next < Infinity) this.#time = next;
  }

  /** Tells whether the token takes time. */
  #sound(spine: Spine, staff: Staff, token: string): boolean {
    if (token.includes("q") || token.includes("Q")) return false;
    this.#release(spine);
    let first: Quarters | undefined;
    for (const note of token.split(" ")) {
      const length = lengthOf(note) ?? first;
      const pitch = pitchOf(note);
      const tiedOn = note.includes("[") || note.includes("_");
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
export function readKern(text: string): Piece[] {
  const pieces: Piece[] = [];
  let reader = new Reader();
  for (const [raw] of text.matchAll(/[^\r\n]+/g)) {
    const line = raw.trim() && raw.trimEnd();
    if (/^\s*\*\*\S+ +\*\*/.test(line)) {
      throw new InputError("it is Humdrum with spaces between its spines, where tabs must stand");
    }
    if (reader.ended && /^(\*\*|!!!!SEGMENT)/.test(line)) {
      pieces.push(reader.finish());
      reader = new Reader();
    }
    if (line) reader.read(line);
  }
  return [...pieces, reader.finish()];
}
