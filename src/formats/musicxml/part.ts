// One part's bars.
import type { Attributes } from "saxen";
import type { Quarters } from "../../music/notes.ts";
import type { Bar } from "../bars.ts";
import { memoised } from "../memoised.ts";
import { SEMITONES } from "../note-names.ts";
import { passesIn, type SignKind, signIn } from "../repeats.ts";
import type { Score, Staff } from "../score.ts";
import { hyphenated, NOTE_VALUES, sumOf } from "../text.ts";
import type { Listener } from "./elements.ts";
import { HarmonyReader } from "./harmony.ts";

/** General MIDI's snare drum stands for every unpitched note. */
const UNPITCHED = 38;

/** Sibelius numbers a verse "part1verse2". */
const verseOf = memoised((number) => Number(/\d{1,3}$/.exec(number)?.[0] ?? 1));

/** The attributes of `<sound>`. Many programs write only the printed signs and words. */
const JUMPS = Object.entries({
  dacapo: "daCapo",
  dalsegno: "dalSegno",
  segno: "segno",
  coda: "coda",
  tocoda: "toCoda",
  fine: "fine",
} as const);

const blankNote = () => ({
  step: "",
  alter: 0,
  octave: Number.NaN,
  staff: 1,
  pitched: false,
  chord: false,
  grace: false,
  rest: false,
  cue: false,
  wholeBar: false,
  tiedOn: false,
  tiedFrom: false,
  type: "",
  dots: 0,
  /** Of a tuplet: this many notes in the time of that many. */
  actual: 0,
  normal: 0,
  lyrics: undefined as { verse: number; text: string; goesOn: boolean }[] | undefined,
});

export class PartReader implements Listener {
  readonly #score: Score;
  readonly #pitched: Staff;
  readonly #mayHide: boolean;
  #bar!: Bar;
  #now: Quarters = 0;
  /** How far the file's rounded lengths have run ahead of the true ones, since the last backup. */
  #drift: Quarters = 0;
  /** How far the part fills this bar. */
  #reach: Quarters = 0;
  #chordAt: Quarters = 0;
  #divisions = 1;
  /** By staff; 0 stands for those without one of their own. */
  readonly #transpositions = new Map<number, number>();
  /** The staves that have a percussion clef now. */
  readonly #drumStaves = new Set<number>();
  /** How many bars back each staff's repeat-bar sign looks; 0 stands for every staff. */
  readonly #repeating = new Map<number, number>();
  /** Whether the latest notes are small ones that words have shown to be sung. */
  #singsCues = false;

  // The element that is being read.
  #length: Quarters = 0;
  #note = blankNote();
  #isHidden = false;
  #harmony: HarmonyReader | undefined;
  /** The staff that a clef or a style is for. */
  #staff = 0;
  #startsRepeating = false;
  #transposing = { staff: 0, semitones: 0 };
  #meter = { beats: 0, unit: 0, numerator: 0 };
  #beat: Quarters = 0;

  /** Without `mayHide`, no rest is hidden, and the time to parse its attributes is saved. */
  constructor(score: Score, staff: Staff, mayHide: boolean) {
    this.#mayHide = mayHide;
    this.#score = score;
    this.#pitched = staff;
  }

  beginBar(bar: Bar): void {
    this.#bar = bar;
    this.#now = this.#chordAt = this.#drift = this.#reach = 0;
  }

  endBar(): void {
    const { beats, unit } = this.#meter;
    const { shares, notes, marks } = this.#bar;
    this.#score.countMark();
    shares.push({
      full: (4 * beats) / unit,
      reach: this.#reach,
      notes: notes.length,
      marks: marks.length,
    });
    for (const [staff, back] of this.#repeating) {
      this.#score.countMark();
      this.#bar.repeats.push({
        back,
        covers: (note) =>
          (note.into === this.#pitched || note.into === this.#pitched.drums) &&
          (!staff || note.staff === staff),
      });
    }
  }

  open(name: string, attributes: Attributes): void {
    switch (name) {
      case "note":
        this.#note = blankNote();
        this.#length = 0;
        this.#isHidden = this.#mayHide && attributes()["print-object"] === "no";
        break;
      case "backup":
      case "forward":
        this.#length = 0;
        break;
      case "rest":
        this.#note.wholeBar = attributes().measure === "yes";
        break;
      case "tie":
      case "tied": {
        const { type } = attributes();
        this.#note.tiedOn ||= type === "start" || type === "continue";
        this.#note.tiedFrom ||= type === "stop";
        break;
      }
      case "lyric": {
        const verse = verseOf(attributes().number ?? "");
        this.#note.lyrics ??= [];
        this.#score.countMark();
        this.#note.lyrics.push({ verse, text: "", goesOn: false });
        break;
      }
      case "harmony":
        this.#harmony = new HarmonyReader();
        break;
      case "clef":
      case "measure-style":
        this.#staff = Number(attributes().number) || (name === "clef" ? 1 : 0);
        break;
      case "measure-repeat":
        this.#startsRepeating = attributes().type !== "stop";
        break;
      case "repeat":
      case "ending":
        this.#addRepeatSign(attributes());
        break;
      case "transpose":
        this.#transposing = { staff: Number(attributes().number) || 0, semitones: 0 };
        break;
      case "time":
        this.#meter = { beats: 0, unit: 0, numerator: 0 };
        break;
      case "segno":
      case "coda":
        this.#addJumpSign(name);
        break;
      case "sound": {
        const sound = attributes();
        this.#addTempo(Number(sound.tempo));
        for (const [key, kind] of JUMPS) if ((sound[key] ?? "no") !== "no") this.#addJumpSign(kind);
        break;
      }
    }
  }

  close(name: string, parent: string, text: string): void {
    if (this.#harmony && name === "harmony") this.#addChord(this.#harmony);
    else if (this.#harmony) this.#harmony.read(name, text);
    else if (name === "duration" && parent !== "figured-bass") {
      this.#length = Math.max(Number(text) || 0, 0) / this.#divisions;
    } else if (parent === "note" || parent === "pitch") this.#describeNote(name, text);
    else if (name === "note") this.#endNote();
    else if (parent === "lyric") this.#describeLyric(name, text);
    else if (name === "actual-notes") this.#note.actual = Number(text);
    else if (name === "normal-notes") this.#note.normal = Number(text);
    else if (name === "backup") this.#goBack();
    else if (name === "forward") {
      this.#now += this.#length;
      this.#bar.hiddenLength = Math.max(this.#bar.hiddenLength, this.#now);
    } else if (parent === "metronome") this.#describeMetronome(name, text);
    else if (name === "rehearsal") this.#mark((time) => this.#score.addSection(time, text));
    else if (name === "words") this.#addJumpSign(signIn(text));
    else this.#describeStaff(name, parent, text);
  }

  /** Programs go back by the rounded lengths or the true ones, and MuseScore by another part's bar. */
  #goBack(): void {
    const time = this.#now + this.#drift - this.#length;
    const { beats, unit } = this.#meter;
    const isBar =
      this.#bar.shares[0]?.full === this.#length && beats / unit === (1.5 * this.#length) / 4;
    this.#now = isBar || time < Math.abs(this.#drift) + 1e-9 ? 0 : time;
    this.#drift = 0;
  }

  #describeLyric(name: string, text: string): void {
    const lyric = this.#note.lyrics?.at(-1);
    if (!lyric) return;
    // Two syllables may be elided on one note.
    if (name === "text")
      lyric.text = (lyric.text ? `${lyric.text.slice(0, 200)} ${text}` : text).trim();
    else if (name === "syllabic") lyric.goesOn = /begin|middle/.test(text);
  }

  #addChord(harmony: HarmonyReader): void {
    this.#harmony = undefined;
    const symbol = harmony.symbol(this.#shiftOf(harmony.staff));
    const offset = harmony.offset / this.#divisions;
    this.#mark((time) => this.#score.addChord(time + offset, symbol));
  }

  #addRepeatSign({ direction, type, number = "" }: ReturnType<Attributes>): void {
    const score = this.#score;
    if (direction === "forward") this.#mark((time) => score.addRepeatSign(time, "start"));
    else if (type === "start") {
      this.#mark((time) => score.addRepeatSign(time, "ending", passesIn(number)));
    } else {
      score.countMark();
      this.#bar.endMarks.push((time) => score.addRepeatSign(time, direction ? "end" : "close"));
    }
  }

  #addJumpSign(kind: SignKind | undefined): void {
    this.#bar.addJumpSign(this.#score, kind, this.#now);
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
    else if (name === "type") note.type = text;
    else if (name === "dot") note.dots++;
    else if (name === "rest") note.rest = true;
    else if (name === "cue") note.cue = true;
    // A slash gives a rhythm for the chords; its pitch is only its place on the staff.
    else if (name === "notehead" && text.trim() === "slash") note.pitched = false;
  }

  /** A `<sound>` that follows the printed mark overrides it. */
  #describeMetronome(name: string, text: string): void {
    if (name === "beat-unit") this.#beat = NOTE_VALUES.get(text.trim()) ?? 0;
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
    } else if (name === "sign" && parent === "clef") {
      if (text.trim() === "percussion") this.#drumStaves.add(this.#staff);
      else this.#drumStaves.delete(this.#staff);
    } else if (name === "measure-repeat") {
      if (this.#startsRepeating) this.#repeating.set(this.#staff, Math.max(Number(text) | 0, 1));
      else if (this.#staff) this.#repeating.delete(this.#staff);
      else this.#repeating.clear();
    }
  }

  /** A tuplet's length as printed, where the file's divisions had to round it. */
  #trueLength(): Quarters {
    const { type, dots, actual, normal, rest } = this.#note;
    if (!actual && !rest) return this.#length;
    const plain = NOTE_VALUES.get(type.trim())! * (2 - 0.5 ** dots);
    // MuseScore fits the rests, but not the notes, of a part in 12/8 to the others' 4/4.
    if (!actual) {
      const isCompound = this.#meter.unit === 8 && this.#meter.beats % 3 === 0;
      return isCompound && Math.abs(plain - 1.5 * this.#length) < 1e-9 ? plain : this.#length;
    }
    const printed = (plain * normal) / actual;
    return Math.abs(printed - this.#length) < 1 / this.#divisions ? printed : this.#length;
  }

  #endNote(): void {
    const { step, alter, octave, staff, pitched, chord, grace, rest, cue, wholeBar, lyrics } =
      this.#note;
    if (grace) return;
    const bar = this.#bar;
    const length = this.#trueLength();
    // Older programs mark every small note as a cue.
    if (!chord) this.#singsCues = cue && !rest && (this.#singsCues || !!lyrics);
    const isSilent = rest || (cue && !this.#singsCues);
    if (!chord) {
      this.#chordAt = this.#now;
      this.#now += length;
      this.#drift += this.#length - length;
      if (!wholeBar) this.#reach = Math.max(this.#reach, this.#now);
      if (wholeBar) bar.restLength = Math.max(bar.restLength, this.#now);
      else if (isSilent && this.#isHidden) bar.hiddenLength = Math.max(bar.hiddenLength, this.#now);
      else bar.length = Math.max(bar.length, this.#now);
    }
    if (isSilent) return;
    const score = this.#score;
    const at = this.#chordAt;
    score.countMark();
    bar.notes.push({
      into: pitched && !this.#drumStaves.has(staff) ? this.#pitched : score.drumsOf(this.#pitched),
      staff,
      at,
      length,
      pitch: pitched
        ? 12 * (octave + 1) + SEMITONES[step]! + alter + this.#shiftOf(staff)
        : UNPITCHED,
      tiedOn: this.#note.tiedOn,
      tiedFrom: this.#note.tiedFrom,
    });
    if (!lyrics) return;
    this.#mark((time) => {
      for (const { verse, text, goesOn } of lyrics) {
        if (text) score.addSyllable(time, hyphenated(text, goesOn), this, verse);
      }
    }, at);
  }

  #shiftOf(staff: number): number {
    return this.#transpositions.get(staff) ?? this.#transpositions.get(0) ?? 0;
  }

  #addTempo(quartersPerMinute: number): void {
    if (quartersPerMinute) this.#mark((time) => this.#score.addTempo(time, quartersPerMinute));
  }

  #mark(add: (time: Quarters) => void, at = this.#now): void {
    this.#score.countMark();
    this.#bar.marks.push({ at, add });
  }
}
