// Humdrum: each **kern spine is a part, at sounding pitch. Others give words, chords and seconds.
import { InputError } from "../../base/errors.ts";
import type { Quarters } from "../../music/notes.ts";
import type { Piece } from "../../music/piece.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { memoised } from "../memoised.ts";
import { Score, type Staff } from "../score.ts";
import { linesOf, sumOf, withAccents } from "../text.ts";
import { HARMONY_SPINES, type Key, keyIn } from "./harmony.ts";
import { Sections } from "./sections.ts";
import { lengthOf, soundsOf } from "./token.ts";

interface Spine {
  readonly staff?: Staff;
  /** Its heading, such as "**text". */
  readonly kind: string;
  readonly sung: boolean;
  readonly isHarmony: boolean;
  /** Under a percussion clef. */
  drums?: boolean;
  /** Its key's place on the line of fifths, and whether it is minor. */
  key?: Key;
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

const chordLength = memoised((token) => lengthOf(/^[\d%.]+/.exec(token)![0])!);
const LONGEST_CHORD = 60;
const MOST_RECORDS = 100;

/** Empty where it has no letters. "-ing" only says that a word has gone on. */
const syllableIn = memoised((token) => {
  if (!/\p{L}/u.test(token)) return "";
  const text = token[0] === "-" ? token.slice(1) : token;
  return /[\\&]/.test(text) ? withAccents(text) : text;
});

/**
 * Reference records for the composer or artist, and for when the music was written, first
 * performed, published, released or in the charts. A recording's date may be that of the encoding.
 */
const REFERENCE =
  /^!!!(?:(OTL)|(COM|COC|COA|MPN)|ODT|MPD|PDT|RRD|BillboardChartDate)(?![A-Za-z])[^:]*:(.*)/;

function credit({ credits }: Score, [, title, artist, value]: RegExpExecArray): void {
  if (title) credits.title ||= withAccents(value!).trim();
  else if (artist) credits.addComposer(withAccents(value!), artist === "MPN");
  else credits.addDate(value!);
}

/** Several times faster than `split`. One more than the limit is enough to be refused. */
function tokensOf(line: string): string[] {
  let tab = line.indexOf("\t");
  if (tab < 0) return [line];
  const tokens = [line.slice(0, tab)];
  while (tab >= 0 && tokens.length <= LIMITS.parts) {
    const from = tab + 1;
    tab = line.indexOf("\t", from);
    if (tab !== from) tokens.push(line.slice(from, tab < 0 ? line.length : tab));
  }
  return tokens;
}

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
  readonly #sections = new Sections(this.score);
  /** The spine that the chords are taken from. */
  #harmony: Spine | undefined;
  /** When the latest chord with a length of its own ends. */
  #chordEnd: Quarters | undefined;
  #stamp: { time: Quarters; seconds: number } | undefined;

  read(line: string): void {
    if (line.startsWith("!")) return;
    const tokens = tokensOf(line);
    checkLimit("parts", Math.max(tokens.length, this.#spines.length));
    this.#missing += Math.max(this.#spines.length - tokens.length, 0);
    if (this.#missing > MOST_MISSING)
      throw new InputError("it is a damaged Humdrum file: its lines have too few spines");
    if (line.startsWith("*")) this.#interpret(tokens);
    else if (line.startsWith("=")) this.#barline(tokens[0]!);
    else this.#play(tokens);
  }

  #barline(token: string): void {
    this.score.addBarline(this.#time);
    if (this.#chordEnd !== undefined) this.#chordEnd = this.#time;
    if (!token.includes(":")) return;
    if (/:[|!]/.test(token)) this.score.addRepeatSign(this.#time, "end");
    if (/[|!]:/.test(token)) this.score.addRepeatSign(this.#time, "start");
  }

  finish(): Piece {
    for (const spine of this.#spines) this.#release(spine);
    this.#sections.finish(this.#time);
    if (!this.ended) this.score.partial = "it is cut off: its spines are never closed with *-";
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
    const label = tokens.find((token) => token.startsWith("*>"));
    if (label) this.#sections.read(label.slice(2), this.#time);
    if (!tokens.some((token) => token.startsWith("**"))) return;
    this.#harmony = [...HARMONY_SPINES.keys()]
      .map((kind) => this.#spines.find((spine) => spine.kind === kind))
      .find(Boolean);
  }

  #open(kind: string): Spine {
    const staff = kind.trim() === "**kern" ? this.score.addStaff() : undefined;
    return {
      staff,
      kind: kind.trim(),
      isHarmony: HARMONY_SPINES.has(kind.trim()),
      sung: SUNG.test(kind),
      busyUntil: 0,
      held: [],
    };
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
    if (!staff) {
      spine.key = keyIn(token) ?? spine.key;
      return;
    }
    if (token.startsWith("*tb")) this.#timeBase = lengthOf(token);
    else if (token.startsWith('*I"')) staff.name = token.slice(3);
    else if (token === "*ICvox" || token === "*Ivox") staff.name ||= "voice";
    else if (token === "*VRlead" || token === "*Hstimme") staff.name = "lead vocal";
    else if (token.startsWith("*VR") || token === "*Nstimme") staff.name = "backing";
    else if (token.startsWith("*clef")) spine.drums = token.startsWith("*clefX");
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
      if (token !== "." && spine.staff) moves = this.#sound(spine, token) || moves;
      if (spine.busyUntil > this.#time + 1e-6) next = Math.min(next, spine.busyUntil);
    }
    if (this.#spines.length > 1) this.#annotate(tokens, moves);
    // A line on which no part moves, such as a grace note's, takes no time.
    if (this.#timeBase) this.#time += this.#timeBase;
    else if (moves && next < Infinity) this.#time = next;
  }

  #annotate(tokens: string[], moves: boolean): void {
    // A chord that changes under a held note is timed by the lengths of the chords.
    const isBetween = !moves && !this.#timeBase && this.#chordEnd !== undefined;
    const time = isBetween ? Math.min(this.#chordEnd!, this.#time) : this.#time;
    let hasLength = false;
    for (let i = 0; i < this.#spines.length; i++) {
      const spine = this.#spines[i]!;
      const token = tokens[i] ?? ".";
      if (token === "." || spine.staff) continue;
      if (spine.sung) {
        const syllable = syllableIn(token);
        if (syllable) this.score.addSyllable(this.#time, syllable, spine);
      } else if (spine.kind === "**timestamp") this.#addStamp(time, Number(token));
      else if (!hasLength && token[0]! >= "0" && token[0]! <= "9" && spine.isHarmony) {
        hasLength = true;
        this.#chordEnd = time + chordLength(token);
      }
      if (spine === this.#harmony && token.length < LONGEST_CHORD) {
        const chord = token.replace(/^[\d%.]+/, "");
        this.score.addChord(time, HARMONY_SPINES.get(spine.kind)!(chord, spine.key));
      }
    }
  }

  /** The seconds of a recording give the tempo since the last such mark. */
  #addStamp(time: Quarters, seconds: number): void {
    const last = this.#stamp;
    if (!(seconds > (last?.seconds ?? -1)) || (last && time <= last.time)) return;
    if (last) this.score.addTempo(last.time, (60 * (time - last.time)) / (seconds - last.seconds));
    this.#stamp = { time, seconds };
  }

  #staffOf({ staff, drums }: Spine): Staff {
    return drums ? this.score.drumsOf(staff!) : staff!;
  }

  /** Tells whether the token takes time. */
  #sound(spine: Spine, token: string): boolean {
    const sounds = soundsOf(token);
    if (sounds.some(({ grace }) => grace)) return false;
    this.#release(spine);
    let first: Quarters | undefined;
    for (const { length = first, pitch, tiedOn, tiedFrom } of sounds) {
      first ??= length;
      if (pitch === undefined) continue;
      if (length === undefined) spine.held.push({ onset: this.#time, pitch, tiedOn });
      else this.score.addNote(this.#staffOf(spine), this.#time, length, pitch, tiedOn, tiedFrom);
    }
    if (first) spine.busyUntil = this.#time + first;
    return Boolean(first);
  }

  #release(spine: Spine): void {
    const { held } = spine;
    for (const { onset, pitch, tiedOn } of held.length ? held.splice(0) : held) {
      const length = tiedOn ? this.#time - onset : Math.min(this.#time - onset, LONGEST_HELD);
      this.score.addNote(this.#staffOf(spine), onset, length, pitch, tiedOn);
    }
  }
}

/** A file holds several pieces where one's spines all end and another's begin. */
export function* readKern(text: string): Generator<Piece> {
  let reader = new Reader();
  /** The records after the end of a piece, which may be the next one's. */
  let trailing: RegExpExecArray[] = [];
  for (const [line] of linesOf(text)) {
    if (line.includes("**") && /^\s*\*\*\S+ +\*\*/.test(line)) {
      throw new InputError("it is Humdrum with spaces between its spines, where tabs must stand");
    }
    if (reader.ended && /^(\*\*|!!!!SEGMENT)/.test(line)) {
      // A piece whose records stand before its notes has no more after them.
      const isNext = !!reader.score.credits.title && trailing.some(([, title]) => title);
      if (!isNext) for (const record of trailing) credit(reader.score, record);
      yield reader.finish();
      reader = new Reader();
      if (isNext) for (const record of trailing) credit(reader.score, record);
      trailing = [];
    }
    const record = line[0] === "!" && line.startsWith("!!!") && REFERENCE.exec(line);
    if (!record) reader.read(line);
    else if (!reader.ended) credit(reader.score, record);
    else if (trailing.length < MOST_RECORDS) trailing.push(record);
  }
  for (const record of trailing) credit(reader.score, record);
  yield reader.finish();
}
