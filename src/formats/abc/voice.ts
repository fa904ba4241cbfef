// One voice of an ABC tune: its notes' pitches and times, by section 4 of the standard, version 2.1.
import type { Quarters } from "../../music/notes.ts";
import { checkLimit } from "../limits.ts";
import { SEMITONES } from "../note-names.ts";
import { isAtBarEnd, passesIn, type SignKind } from "../repeats.ts";
import type { Score, Staff } from "../score.ts";
import { ALTERATIONS, isCompound, LETTERS, multipleOf, type Settings } from "./fields.ts";
import { Lyrics } from "./lyrics.ts";

/** A note, or one note of a chord. */
interface Head {
  /** Its line or space, in steps above middle C. */
  readonly step: number;
  readonly alteration: number;
  readonly pitch: number;
  tiedOn: boolean;
}

/** The voice itself, or notes that "&" lays over it. */
interface Layer {
  readonly staff: Staff;
  /** The accidentals that ties carry to the next note, by step. */
  readonly tied: Map<number, number>;
}

interface Tuplet {
  readonly factor: number;
  notesLeft: number;
  /** Only a tuplet that states its number of notes can hold another. */
  readonly counted: boolean;
}

/** In how many notes' time "(2" to "(9" go; the others depend on the meter. */
const TUPLET_TIMES: Readonly<Record<number, number>> = { 2: 3, 3: 2, 4: 3, 6: 2, 8: 3 };
const DEEPEST_TUPLET = 3;

export class Voice {
  readonly lyrics = new Lyrics();
  /** Each barline, and how many bars end at it: more than one after a rest of several. */
  readonly barlines: { time: Quarters; bars: number }[] = [];
  settings: Settings;
  readonly #score: Score;
  readonly #layers: Layer[] = [];
  #layer = 0;
  #time: Quarters = 0;
  /** Where the next overlay begins, and where the voice itself has got to beneath one. */
  #overlayStart: Quarters = 0;
  #resume: Quarters = 0;
  #inLongOverlay = false;
  readonly #accidentals = new Map<number, number>();
  #accidental: number | undefined;
  #tuplets: Tuplet[] = [];
  /** The latest note, chord or rest, held back since a tie or a broken rhythm may follow. */
  #heads: Head[] = [];
  #length: Quarters = 0;
  #allTied = false;
  #nextFactor = 1;
  #inChord = false;
  #inGrace = false;
  /** When the latest note or printed rest ends. */
  #printedUntil: Quarters = 0;
  #isHidden = false;
  /** Whether the latest notes are drums. */
  #drums = false;
  /** Those that wait for the bar's end. */
  readonly #jumpSigns: SignKind[] = [];
  #measuredUntil: Quarters = 0;
  /** Where in the staff's notes each of the latest bars begins. */
  readonly #barStarts: { time: Quarters; note: number }[] = [{ time: 0, note: 0 }];

  constructor(score: Score, settings: Settings) {
    this.#score = score;
    this.settings = settings;
    this.#enterLayer(0);
  }

  /** When the next note begins. */
  get time(): Quarters {
    return this.#time + this.#length;
  }

  get inGrace(): boolean {
    return this.#inGrace;
  }

  /** Semitones from the written to the sounding pitch. */
  get shift(): number {
    const { clefShift, octaveShift, transpose, soundShift, midiTranspose } = this.settings;
    return (
      (clefShift ?? 0) +
      (octaveShift ?? 0) +
      (transpose ?? 0) +
      (soundShift ?? 0) +
      (midiTranspose ?? 0)
    );
  }

  /** "^", "_" or "=", doubled or with the fraction of a microtone. */
  accidental(token: string): void {
    this.#accidental = ALTERATIONS[token] ?? ALTERATIONS[token[0]!]! * multipleOf(token.slice(1));
  }

  /** A letter, its octave marks and its length. */
  note(token: string): void {
    const isLow = token < "a";
    const degree = ((token.charCodeAt(0) & 31) + 4) % 7;
    let octave = isLow ? 0 : 1;
    let at = 1;
    for (; token[at] === "," || token[at] === "'"; at++) octave += token[at] === "," ? -1 : 1;
    const step = 7 * octave + degree;
    const { key, reach, drumClef, drumChannel } = this.settings;
    const scope = reach === "pitch" ? degree : step;
    const written = this.#accidental;
    this.#accidental = undefined;
    if (written !== undefined && reach !== "not") this.#accidentals.set(scope, written);
    if (this.#inGrace) return;

    if (!this.#inChord) this.#flush();
    if (!this.#heads.length) this.#begin(token.slice(at));
    const { tied } = this.#layers[this.#layer]!;
    const alteration =
      written ?? this.#accidentals.get(scope) ?? tied.get(step) ?? key?.[degree] ?? 0;
    this.#drums = !!(drumClef || drumChannel);
    const pitch = 60 + 12 * octave + SEMITONES[LETTERS[degree]!]! + alteration + this.shift;
    checkLimit("notes", this.#heads.push({ step, alteration, pitch, tiedOn: false }));
  }

  rest(length: string, isHidden: boolean): void {
    if (this.#inGrace || this.#inChord) return;
    this.#flush();
    this.#begin(length);
    this.#isHidden = isHidden;
  }

  /** "/" stands for the bar before it, and "//" for the two before it. */
  repeatBars(count: number): void {
    const { staff } = this.#layers[0]!;
    const starts = this.#barStarts.slice(-count - 1);
    const by = this.#time - starts[0]!.time;
    for (const [i, { time, note }] of starts.slice(1).entries()) {
      for (const [onset, length, pitch, tiedOn] of staff.written.slice(starts[i]!.note, note)) {
        this.#score.addNote(staff, onset + by, length, pitch, tiedOn);
      }
      this.#time = this.#printedUntil = this.#measuredUntil = time + by;
      this.#addBarline(1);
    }
  }

  restBars(bars: number): void {
    this.#flush();
    const { beats, unit } = this.settings.meter ?? { beats: 4, unit: 4 };
    this.#time += (bars * beats * 4) / unit;
    this.#printedUntil = this.#measuredUntil = this.#time;
    this.#addBarline(bars);
  }

  beginChord(): void {
    if (this.#inGrace) return;
    this.#flush();
    this.#inChord = true;
  }

  endChord(length: string): void {
    if (this.#inChord) this.#length *= multipleOf(length);
    this.#inChord = false;
  }

  grace(begins: boolean): void {
    this.#inGrace = begins;
  }

  tie(): void {
    if (this.#inGrace) return;
    if (!this.#inChord) this.#allTied = true;
    else if (this.#heads.length) this.#heads.at(-1)!.tiedOn = true;
  }

  /** One or more of ">" or "<". */
  brokenRhythm(token: string): void {
    if (this.#inGrace || this.#inChord) return;
    const short = 0.5 ** token.length;
    this.#length *= token[0] === ">" ? 2 - short : short;
    this.#nextFactor = token[0] === ">" ? short : 2 - short;
  }

  /** "p:q:r" puts p notes in the time of q, for the next r notes. */
  tuplet(numbers: string): void {
    const [p = 0, q, r] = numbers.split(":").map(Number);
    if (p < 2 || this.#inGrace) return;
    const time = q || (TUPLET_TIMES[p] ?? (isCompound(this.settings) ? 3 : 2));
    this.#tuplets = [
      ...this.#tuplets.filter(({ counted }) => counted).slice(-DEEPEST_TUPLET),
      { factor: time / p, notesLeft: r || p, counted: !!r },
    ];
  }

  /** With its repeat signs, and the number of an ending. */
  barline(sign: string): void {
    this.#flush();
    this.#inGrace = this.#inChord = false;
    this.#accidental = undefined;
    this.#accidentals.clear();
    if (!this.#inLongOverlay) this.endOverlay();
    if (this.#layer > 0) return;
    this.#placeJumpSigns();
    const { meter } = this.settings;
    if (meter && this.#printedUntil < this.#time) {
      // Hidden rests are also used for spacing, and then overfill their bar.
      const full = this.#barStarts.at(-1)!.time + (4 * meter.beats) / meter.unit;
      this.#time = this.#overlayStart = Math.max(this.#printedUntil, Math.min(this.#time, full));
    }
    this.#addBarline(1);
    if (sign.length === 1) return;
    if (sign[0] === ":") this.#score.addRepeatSign(this.#time, "end");
    if (/[|:]:\d*$/.test(sign)) this.#score.addRepeatSign(this.#time, "start");
    else if (/\d/.test(sign)) this.ending(sign);
    else if (sign[0] !== ":") this.#score.addRepeatSign(this.#time, "close");
  }

  ending(sign: string): void {
    this.#score.addRepeatSign(this.time, "ending", passesIn(sign));
  }

  jumpSign(kind: SignKind): void {
    this.#score.countMark();
    if (isAtBarEnd(kind)) this.#jumpSigns.push(kind);
    else this.#score.addRepeatSign(this.time, kind);
  }

  #placeJumpSigns(): void {
    for (const kind of this.#jumpSigns.splice(0)) this.#score.addRepeatSign(this.#time, kind);
  }

  /** The length of the bar that has ended since this was last asked. Bars of rest and repeated bars have none. */
  takeBarLength(): Quarters {
    const length = this.#layer ? 0 : this.#time - this.#measuredUntil;
    this.#measuredUntil += length;
    return length;
  }

  /** "(&" begins an overlay of several bars, which lasts until "&)". */
  beginLongOverlay(): void {
    this.endOverlay();
    this.#inLongOverlay = true;
  }

  overlay(): void {
    this.#flush();
    if (this.#layer === 0 || this.#resume === this.#overlayStart) this.#resume = this.#time;
    this.#time = this.#overlayStart;
    this.#accidentals.clear();
    this.#enterLayer(this.#layer + 1);
  }

  endOverlay(): void {
    this.#flush();
    if (this.#layer > 0 && this.#resume > this.#overlayStart) this.#time = this.#resume;
    this.#layer = 0;
    this.#overlayStart = this.#time;
    this.#inLongOverlay = false;
  }

  finish(): void {
    this.#flush();
    this.#placeJumpSigns();
    const { name = "", program } = this.settings;
    for (const { staff } of this.#layers) {
      staff.name = name;
      if (program !== undefined) staff.program = program;
    }
  }

  #enterLayer(layer: number): void {
    this.#layer = layer;
    this.#layers[layer] ??= { staff: this.#score.addStaff(), tied: new Map() };
  }

  #addBarline(bars: number): void {
    if (!(this.#time > (this.barlines.at(-1)?.time ?? 0))) return;
    this.#score.countMark();
    this.barlines.push({ time: this.#time, bars });
    this.#barStarts.push({ time: this.#time, note: this.#layers[0]!.staff.written.length });
    this.lyrics.addBarline();
  }

  /** A chord is as long as its first note. */
  #begin(length: string): void {
    this.#length = this.settings.unit! * multipleOf(length) * this.#nextFactor;
    this.#nextFactor = 1;
    this.#allTied = this.#isHidden = false;
    if (!this.#tuplets.length) return;
    for (const { factor } of this.#tuplets) this.#length *= factor;
    this.#tuplets = this.#tuplets.filter((tuplet) => --tuplet.notesLeft > 0);
  }

  #flush(): void {
    if (!this.#length && !this.#heads.length) return;
    const { staff, tied } = this.#layers[this.#layer]!;
    if (tied.size) tied.clear();
    const into = this.#drums ? this.#score.drumsOf(staff) : staff;
    for (const head of this.#heads) {
      const tiedOn = head.tiedOn || this.#allTied;
      if (tiedOn) tied.set(head.step, head.alteration);
      this.#score.addNote(into, this.#time, this.#length, head.pitch, tiedOn);
    }
    if (this.#heads.length && this.#layer === 0) this.lyrics.addNote(this.#time);
    this.#time += this.#length;
    if (!this.#isHidden) this.#printedUntil = Math.max(this.#printedUntil, this.#time);
    this.#length = 0;
    this.#heads = [];
  }
}
