// One part's bars. Where a bar begins depends on every part, so times are kept within their bars.
import type { Attributes } from "saxen";
import type { Quarters } from "../../music/notes.ts";
import { type Score, SEMITONES, type Staff } from "../score.ts";
import { sumOf } from "../text.ts";
import type { Listener } from "./elements.ts";

/** General MIDI's snare drum stands for every unpitched note. */
const UNPITCHED = 38;
const BEATS: Readonly<Record<string, Quarters>> = { whole: 4, half: 2, quarter: 1, eighth: 0.5 };

/** What all the parts say of one bar. */
export interface Bar {
  /** Of its fullest part, so that a part that stops short stays in step. */
  length: Quarters;
  /** Of a whole bar's rest, which programs also write at full length into a pickup. */
  restLength: Quarters;
  /** Each adds a note or a mark to the score, given when the bar begins. */
  readonly events: ((start: Quarters) => void)[];
}

const blankNote = () => ({
  step: "",
  alter: 0,
  octave: Number.NaN,
  staff: 1,
  pitched: false,
  chord: false,
  grace: false,
  silent: false,
  wholeBar: false,
  tiedOn: false,
  sung: false,
});

export class PartReader implements Listener {
  readonly #score: Score;
  readonly #pitched: Staff;
  #unpitched: Staff | undefined;
  #bar!: Bar;
  #isFirstBar = true;
  #now: Quarters = 0;
  #chordAt: Quarters = 0;
  #divisions = 1;
  /** By staff; 0 stands for those without one of their own. */
  readonly #transpositions = new Map<number, number>();
  #hasPitchedClef = false;

  // The element that is being read.
  #length: Quarters = 0;
  #note = blankNote();
  #transposing = { staff: 0, semitones: 0 };
  #meter = { beats: 0, unit: 0, numerator: 0 };
  #beat: Quarters = 0;

  constructor(score: Score, staff: Staff) {
    this.#score = score;
    this.#pitched = staff;
  }

  beginBar(bar: Bar): void {
    this.#isFirstBar = !this.#bar;
    this.#bar = bar;
    this.#now = this.#chordAt = 0;
  }

  open(name: string, attributes: Attributes): void {
    switch (name) {
      case "note":
        this.#note = blankNote();
        this.#length = 0;
        break;
      case "backup":
      case "forward":
        this.#length = 0;
        break;
      case "rest":
        this.#note.wholeBar = attributes().measure === "yes";
        break;
      case "tie":
      case "tied":
        this.#note.tiedOn ||= /^(start|continue)$/.test(attributes().type ?? "");
        break;
      case "transpose":
        this.#transposing = { staff: Number(attributes().number) || 0, semitones: 0 };
        break;
      case "time":
        this.#meter = { beats: 0, unit: 0, numerator: 0 };
        break;
      case "sound":
        this.#addTempo(Number(attributes().tempo));
        break;
    }
  }

  close(name: string, parent: string, text: string): void {
    if (name === "duration" && parent !== "figured-bass") {
      this.#length = Math.max(Number(text) || 0, 0) / this.#divisions;
    } else if (parent === "note" || parent === "pitch") this.#describeNote(name, text);
    else if (name === "note") this.#endNote();
    else if (name === "text" && parent === "lyric") this.#note.sung ||= !!text.trim();
    else if (name === "backup") this.#now = Math.max(this.#now - this.#length, 0);
    else if (name === "forward") {
      this.#now += this.#length;
      this.#reach(this.#now);
    } else if (parent === "metronome") this.#describeMetronome(name, text);
    else this.#describeStaff(name, parent, text);
  }

  #describeNote(name: string, text: string): void {
    const note = this.#note;
    if (name === "step") note.step = text.trim().toUpperCase();
    else if (name === "octave") note.octave = Number.parseInt(text, 10);
    else if (name === "alter") note.alter = Number(text) || 0;
    else if (name === "pitch") note.pitched = true;
    else if (name === "staff") note.staff = Number(text);
    else if (name === "chord") note.chord = true;
    else if (name === "grace") note.grace = true;
    else if (name === "rest" || name === "cue") note.silent = true;
    // A slash gives a rhythm for the chords; its pitch is only its place on the staff.
    else if (name === "notehead" && text.trim() === "slash") note.pitched = false;
  }

  /** A `<sound>` that follows the printed mark overrides it. */
  #describeMetronome(name: string, text: string): void {
    if (name === "beat-unit") this.#beat = BEATS[text.trim()] ?? 0;
    else if (name === "beat-unit-dot") this.#beat *= 1.5;
    else if (name === "per-minute") this.#addTempo(this.#beat * Number.parseFloat(text));
  }

  #describeStaff(name: string, parent: string, text: string): void {
    const meter = this.#meter;
    if (name === "divisions" && Number(text) > 0) this.#divisions = Number(text);
    else if (parent === "transpose") {
      const semitones = name === "chromatic" ? 1 : name === "octave-change" ? 12 : 0;
      this.#transposing.semitones += semitones * (Number(text) || 0);
    } else if (name === "transpose") {
      if (!this.#transposing.staff) this.#transpositions.clear();
      this.#transpositions.set(this.#transposing.staff, this.#transposing.semitones);
    } else if (name === "beats" && parent === "time") meter.numerator = sumOf(text);
    else if (name === "beat-type" && parent === "time") {
      // "3/8 + 2/4" is a sum.
      const unit = Math.max(meter.unit, Number(text));
      meter.beats =
        (unit * meter.beats) / (meter.unit || 1) + (unit * meter.numerator) / Number(text);
      meter.unit = unit;
    } else if (name === "time" && meter.unit) {
      this.#mark((time) => this.#score.addMeter(time, meter.beats, meter.unit));
    } else if (name === "sign" && parent === "clef" && this.#isFirstBar && this.#now === 0) {
      this.#hasPitchedClef ||= text.trim() !== "percussion";
      this.#pitched.drums = !this.#hasPitchedClef;
    }
  }

  #endNote(): void {
    const { step, alter, octave, staff, pitched, chord, grace, silent, wholeBar, tiedOn, sung } =
      this.#note;
    if (grace) return;
    const length = this.#length;
    if (!chord) {
      this.#chordAt = this.#now;
      this.#now += length;
      if (wholeBar) this.#bar.restLength = Math.max(this.#bar.restLength, this.#now);
      else this.#reach(this.#now);
    }
    if (silent) return;
    const shift = this.#transpositions.get(staff) ?? this.#transpositions.get(0) ?? 0;
    const pitch = pitched ? 12 * (octave + 1) + SEMITONES[step]! + alter + shift : UNPITCHED;
    const into = pitched ? this.#pitched : this.#drums();
    const at = this.#chordAt;
    this.#defer((start) => {
      this.#score.addNote(into, start + at, length, pitch, tiedOn);
      if (sung) this.#score.addSyllable(start + at);
    });
  }

  #drums(): Staff {
    this.#unpitched ??= Object.assign(this.#score.addStaff(this.#pitched.name), { drums: true });
    return this.#unpitched;
  }

  #reach(time: Quarters): void {
    this.#bar.length = Math.max(this.#bar.length, time);
  }

  #addTempo(quartersPerMinute: number): void {
    if (quartersPerMinute) this.#mark((time) => this.#score.addTempo(time, quartersPerMinute));
  }

  #mark(add: (time: Quarters) => void): void {
    const at = this.#now;
    this.#defer((start) => add(start + at));
  }

  #defer(event: (start: Quarters) => void): void {
    this.#score.countMark();
    this.#bar.events.push(event);
  }
}
