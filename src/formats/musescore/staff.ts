// One staff's bars. Version 2 lists a bar's voices one after another, with the tick at which each
// begins, and numbers its tuplets and ties. Later versions wrap each voice, and give relative places.
import { countUpTo } from "../../base/arithmetic.ts";
import type { Quarters } from "../../music/notes.ts";
import type { Bar } from "../bars.ts";
import { chordSymbol, typedChord } from "../chords.ts";
import { passesIn, type SignKind } from "../repeats.ts";
import type { Score, Staff } from "../score.ts";
import { hyphenated, NOTE_VALUES } from "../text.ts";
import { type Capo, capoIn } from "./capo.ts";
import type { Element } from "./tree.ts";

/** What the staves of a score share. */
export interface Sheet {
  readonly score: Score;
  /** Ticks in a quarter. */
  readonly division: number;
  readonly bars: readonly Bar[];
  /** When each bar begins, as far as the first staff has been read. */
  readonly starts: Quarters[];
  /** Otherwise chord symbols are stored as a transposing player reads them. */
  readonly isAtConcertPitch: boolean;
}

export interface Player {
  readonly drums: boolean;
  /** From written to sounding pitch. */
  readonly semitones: number;
}

export const playerOf = (instrument?: Element): Player => ({
  drums: instrument?.numberOf("useDrumset") === 1,
  semitones: instrument?.numberOf("transposeChromatic") || 0,
});

const GRACE = /^(acciaccatura|appoggiatura|grace\d+(after)?)$/;
/** Version 2 may give a place in this list instead. */
const OCTAVE_LINES = ["8va", "8vb", "15ma", "15mb", "22ma", "22mb"];
/** By their labels, to which jumps refer. "coda" is that of "To Coda". */
const MARKERS: ReadonlyMap<string, SignKind> = new Map([
  ["segno", "segno"],
  ["varsegno", "segno"],
  ["codab", "coda"],
  ["varcoda", "coda"],
  ["codetta", "coda"],
  ["coda", "toCoda"],
  ["fine", "fine"],
]);
/** MuseScore's number for C on the line of fifths. */
const C = 14;

/** "3/8" of a whole note. */
function quartersIn(fraction = ""): Quarters {
  const [over, under] = fraction.split("/", 2);
  const quarters = (4 * Number(over)) / Number(under);
  return Number.isFinite(quarters) ? quarters : 0;
}

export class StaffReader {
  readonly #sheet: Sheet;
  readonly #staff: Staff;
  readonly #number: number;
  #player: Player;
  #fullBar: Quarters = 4;
  /** A staff with a meter of its own fits this many of its quarters in one of the score's. */
  #stretch = 1;
  /** How many bars the latest repeat-bar sign stands for. */
  #repeatSpan = { bars: 1 };
  /** The lines that version 2 has opened, by id. */
  readonly #lines = new Map<string, string>();
  /** In semitones: the octave line in force, and this bar's changes to it. */
  #octave = 0;
  readonly #octaveChanges: { at: Quarters; by: number }[] = [];
  #capo: Capo = { fret: 0, open: [] };
  #singsCues = false;

  // The bar that is being read.
  #bar!: Bar;
  #index = 0;
  #now: Quarters = 0;
  /** What each open tuplet multiplies lengths by, with those around it; and by id, in version 2. */
  #tuplets: number[] = [];
  readonly #numberedTuplets = new Map<string, number>();

  constructor(sheet: Sheet, staff: Staff, number: number, player: Player) {
    this.#sheet = sheet;
    this.#staff = staff;
    this.#number = number;
    this.#player = player;
  }

  read(measure: Element, index: number): void {
    const { bars, starts, score } = this.#sheet;
    this.#bar = bars[index]!;
    this.#index = index;
    const counted = measure.numberOf("measureRepeatCount");
    if (counted === 1) this.#repeatSpan = { bars: 1 };
    if (counted) this.#repeatBars();
    const firstNote = this.#bar.notes.length;
    for (const voice of [measure, ...measure.all("voice")]) {
      this.#now = 0;
      this.#tuplets = [];
      for (const element of voice.children) this.#take(element);
    }
    this.#applyOctaveLines(firstNote);
    if (measure.child("startRepeat")) this.#mark((at) => score.addRepeatSign(at, "start"), 0);
    if (measure.child("endRepeat")) this.#bar.endMarks.push((at) => score.addRepeatSign(at, "end"));
    if (starts.length !== index + 1) return;
    this.#bar.stated = Math.max(quartersIn(measure.attributes.len), 0) || this.#fullBar;
    starts.push(starts[index]! + this.#bar.stated);
  }

  #take(element: Element): void {
    const { score, starts, division } = this.#sheet;
    switch (element.name) {
      case "Chord":
      case "Rest":
        this.#play(element);
        break;
      case "location":
        this.#now += quartersIn(element.textOf("fractions"));
        break;
      case "tick":
        this.#moveTo(Number(element.text) / division - (starts[this.#index] ?? 0));
        break;
      case "move":
        this.#moveTo(quartersIn(element.text) - (starts[this.#index] ?? 0));
        break;
      case "Tuplet": {
        const ratio = element.numberOf("normalNotes") / element.numberOf("actualNotes");
        const factor = (ratio > 0 && ratio < Infinity ? ratio : 1) * this.#factorOf(element);
        const { id } = element.attributes;
        score.countMark();
        if (id === undefined) this.#tuplets.push(factor);
        else this.#numberedTuplets.set(id, factor);
        break;
      }
      case "endTuplet":
        this.#tuplets.pop();
        break;
      case "TimeSig":
        this.#setMeter(element);
        break;
      case "Tempo": {
        const perMinute = Math.round(6000 * element.numberOf("tempo")) / 100;
        this.#mark((time) => score.addTempo(time, perMinute));
        break;
      }
      case "RehearsalMark": {
        const name = element.textOf("text");
        this.#mark((time) => score.addSection(time, name));
        break;
      }
      case "FretDiagram":
      case "Harmony": {
        const symbol = this.#chordIn(element.child("Harmony") ?? element);
        this.#mark((time) => score.addChord(time, symbol));
        break;
      }
      case "RepeatMeasure":
      case "MeasureRepeat":
        this.#repeatSpan.bars = element.numberOf("subtype") || 1;
        this.#repeatBars();
        break;
      case "InstrumentChange":
        if (element.child("Instrument")) this.#player = playerOf(element.child("Instrument"));
        break;
      case "Marker":
        this.#bar.addJumpSign(score, MARKERS.get(element.textOf("label")), 0);
        break;
      case "Jump":
        this.#bar.addJumpSign(
          score,
          element.textOf("jumpTo") === "start" ? "daCapo" : "dalSegno",
          0,
        );
        break;
      case "Capo":
      case "StaffText":
        this.#capo = capoIn(element) ?? this.#capo;
        break;
      case "Volta":
      case "Ottava":
      case "Spanner":
      case "endSpanner":
        this.#line(element);
        break;
    }
  }

  /** Ticks round a tuplet, so a move of less than a few of them is none. */
  #moveTo(time: Quarters): void {
    if (Math.abs(time - this.#now) > 5 / this.#sheet.division) this.#now = time;
  }

  #factorOf(element: Element): number {
    return this.#numberedTuplets.get(element.textOf("Tuplet")) ?? this.#tuplets.at(-1) ?? 1;
  }

  #setMeter(element: Element): void {
    if (element.child("isCourtesy") || this.#now > 0) return;
    const [beats, unit] = [element.numberOf("sigN"), element.numberOf("sigD")];
    const stretch = element.numberOf("stretchN") / element.numberOf("stretchD") || 1;
    const length = (4 * beats) / unit / stretch;
    if (!(length > 0 && length < Infinity)) return;
    [this.#stretch, this.#fullBar] = [stretch, length];
    // A staff in the score's own meter comes later than the first, if there is one.
    if (stretch !== 1 && this.#sheet.starts.length > this.#index + 1) return;
    this.#mark((time) => this.#sheet.score.addMeter(time, beats / stretch, unit));
  }

  #play(element: Element): void {
    if (element.children.some(({ name }) => GRACE.test(name))) return;
    const { score } = this.#sheet;
    const value = NOTE_VALUES.get(element.textOf("durationType")) ?? 0;
    // A whole bar's rest and the two chords of a tremolo state their true length.
    const written =
      quartersIn(element.textOf("duration")) ||
      value * (2 - 0.5 ** (element.numberOf("dots") || 0));
    const length = (written * this.#factorOf(element)) / this.#stretch;
    const at = this.#now;
    this.#now += length;
    const lyrics = element.all("Lyrics");
    const notes = element.all("Note");
    const isSmall = element.numberOf("small") === 1;
    const isCue = (note: Element) =>
      note.numberOf("play") === 0 && (isSmall || note.numberOf("small") === 1);
    this.#singsCues = !!notes[0] && isCue(notes[0]) && (this.#singsCues || lyrics.length > 0);
    for (const note of notes) {
      if (isCue(note) && !this.#singsCues) continue;
      const ties = note.all("Spanner").filter(({ attributes }) => attributes.type === "Tie");
      // Version 2 numbers the shapes of heads.
      const isUnpitched = this.#player.drums || /^(slash|5)$/.test(note.textOf("head"));
      score.countMark();
      this.#bar.notes.push({
        into: isUnpitched ? score.drumsOf(this.#staff) : this.#staff,
        staff: this.#number,
        at,
        length,
        pitch: note.numberOf("pitch") + this.#fretsUnder(note),
        tiedOn: !!note.child("Tie") || ties.some((tie) => tie.child("next")),
        tiedFrom: !!note.child("endSpanner") || ties.some((tie) => tie.child("prev")),
      });
    }
    for (const lyric of notes.length ? lyrics : []) {
      const text = lyric.textOf("text");
      const syllable = hyphenated(text, /begin|middle/.test(lyric.textOf("syllabic")));
      const verse = lyric.numberOf("no") || 0;
      if (text) this.#mark((time) => score.addSyllable(time, syllable, this.#staff, verse), at);
    }
  }

  #fretsUnder(note: Element): number {
    const { fret, open } = this.#capo;
    return fret && !open.includes(note.numberOf("string")) ? fret : 0;
  }

  #chordIn(harmony: Element): string | undefined {
    // Roman numerals and Nashville numbers have a type of their own.
    if (harmony.numberOf("harmonyType") > 0) return undefined;
    const chord = harmony.child("harmonyInfo") ?? harmony;
    const semitones = (this.#sheet.isAtConcertPitch ? 0 : this.#player.semitones) + this.#capo.fret;
    const [root, bass, base] = ["root", "bass", "base"].map((name) => {
      const place = chord.numberOf(name);
      return Number.isInteger(place) && place >= -1 && place <= 33 ? place - C : undefined;
    });
    const name = chord.textOf("name");
    if (root === undefined) return typedChord(name, semitones);
    // "=" is the minor of a root in lower case. The rest are typed for the signs of a major seventh
    // and a half-diminished chord.
    const quality = name
      .slice(0, 30)
      .replace(/[\s\p{Cc}]/gu, "")
      .replace(/^=/, "m")
      .replace(/^[t^](?=\d)/, "maj")
      .replace(/^[t^]$/, "maj7")
      .replace(/^07?/, "m7b5")
      .replace(/^[#b].*/, "($&)");
    return chordSymbol(root, quality, bass ?? base, semitones);
  }

  #repeatBars(): void {
    const span = this.#repeatSpan;
    const [staff, number] = [this.#staff, this.#number];
    this.#sheet.score.countMark();
    this.#bar.repeats.push({
      // The sign of a group may stand in a later bar of it.
      get back() {
        return span.bars;
      },
      covers: (note) => (note.into === staff || note.into === staff.drums) && note.staff === number,
    });
  }

  /** The start or the end of an ending's bracket or an octave line. */
  #line(element: Element): void {
    const { score } = this.#sheet;
    const { id = "", type = this.#lines.get(id) } = element.attributes;
    const isStart = element.name === "Volta" || element.name === "Ottava";
    const kind = isStart ? element.name : type;
    const start = isStart ? element : element.child(kind ?? "");
    if (isStart) this.#lines.set(id, element.name);
    else this.#lines.delete(id);
    if (kind === "Volta") {
      const passes = start && passesIn(start.textOf("endings"));
      this.#mark((time) => score.addRepeatSign(time, start ? "ending" : "close", passes));
    } else if (kind === "Ottava") {
      const subtype = start?.textOf("subtype") || "8va";
      const place = /^\d$/.test(subtype) ? Number(subtype) : OCTAVE_LINES.indexOf(subtype);
      const by = start ? (place % 2 ? -12 : 12) * ((place >> 1) + 1) : 0;
      this.#octaveChanges.push({ at: Math.round(this.#now * 1e4) / 1e4, by });
    }
  }

  /** A line is stored in one voice, and holds for them all. */
  #applyOctaveLines(firstNote: number): void {
    if (!this.#octave && !this.#octaveChanges.length) return;
    const { notes } = this.#bar;
    const changes = this.#octaveChanges.splice(0).sort((a, b) => a.at - b.at || +!!a.by - +!!b.by);
    const times = changes.map(({ at }) => at);
    for (let i = firstNote; i < notes.length; i++) {
      const note = notes[i]!;
      const by = changes[countUpTo(times, note.at + 0.001) - 1]?.by ?? this.#octave;
      note.pitch += by;
    }
    this.#octave = changes.at(-1)?.by ?? this.#octave;
  }

  #mark(add: (time: Quarters) => void, at = this.#now): void {
    this.#sheet.score.countMark();
    this.#bar.marks.push({ at, add });
  }
}
