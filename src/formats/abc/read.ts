// ABC tunebooks. abcjs parses the text; its playback unfolds repeats and ornaments, so is not used.
import abcjs from "abcjs";
import { InputError } from "../../music/errors.ts";
import type { Quarters } from "../../music/notes.ts";
import type { Piece } from "../../music/piece.ts";
import { checkLimit } from "../limits.ts";
import { Score, type Staff } from "../score.ts";
import { tunebook } from "./tunebook.ts";

// abcjs's own types leave out much of what its parser gives.
interface Key {
  accidentals?: { acc: string; note: string }[];
}
interface Clef {
  type?: string;
  transpose?: number;
}
interface TimeSignature {
  type?: string;
  value?: { num: string; den?: string }[];
}
interface Tempo {
  bpm?: number;
  duration?: number[];
}
interface Pitch {
  /** Scale steps above middle C. */
  pitch: number;
  accidental?: string;
  startTie?: unknown;
}
interface Element extends Key, Clef, TimeSignature {
  el_type: string;
  /** In whole notes. */
  duration?: number;
  pitches?: Pitch[];
  rest?: { type: string; text?: number };
  tripletMultiplier?: number;
  startTriplet?: number;
  endTriplet?: boolean;
  lyric?: { syllable: string }[];
}
interface StaffLine {
  key?: Key;
  clef?: Clef;
  meter?: TimeSignature;
  title?: string[];
  voices?: Element[][];
}
interface Tune {
  metaText: { title?: unknown; tempo?: Tempo };
  lines: { staff?: StaffLine[] }[];
}

const ALTERATIONS: Record<string, number> = {
  dblflat: -2,
  flat: -1,
  natural: 0,
  sharp: 1,
  dblsharp: 2,
};
const MAJOR_SCALE = [0, 2, 4, 5, 7, 9, 11];

function setTempo(score: Score, time: Quarters, { bpm = 0, duration = [0.25] }: Tempo = {}): void {
  score.addTempo(time, 4 * bpm * duration.reduce((sum, each) => sum + each, 0));
}

/** A few bytes can ask for any number of empty bars, so they are counted over the whole file. */
interface Rested {
  bars: number;
}

class Voice {
  readonly #score: Score;
  readonly #staff: Staff;
  /** The first voice's barlines are the piece's. */
  readonly #leads: boolean;
  readonly #rested: Rested;
  time: Quarters = 0;
  #key: number[] = [];
  /** Accidentals by staff position: those written in this bar, and those that ties carry on. */
  readonly #inBar = new Map<number, number>();
  #tied = new Map<number, number>();
  #transposition: number;
  #compound = false;
  #octave = 0;
  #tuplet = 1;

  constructor(score: Score, staff: Staff, leads: boolean, transposition: number, rested: Rested) {
    this.#score = score;
    this.#staff = staff;
    this.#transposition = transposition;
    this.#rested = rested;
    this.#leads = leads;
  }

  read({ key, clef, meter }: StaffLine, elements: Element[]): void {
    if (key) this.#setKey(key);
    if (clef) this.#setClef(clef);
    if (meter) this.#setMeter(meter);
    for (const element of elements) {
      if (element.el_type === "note") this.#note(element);
      else if (element.el_type === "key") this.#setKey(element);
      else if (element.el_type === "clef") this.#setClef(element);
      else if (element.el_type === "meter") this.#setMeter(element);
      else if (element.el_type === "tempo") setTempo(this.#score, this.time, element as Tempo);
      else if (element.el_type === "bar") this.#barline();
    }
  }

  #barline(): void {
    this.#inBar.clear();
    if (this.#leads) this.#score.addBarline(this.time);
  }

  #setKey({ accidentals = [] }: Key): void {
    this.#key = [];
    for (const { acc, note } of accidentals) {
      this.#key["CDEFGAB".indexOf(note[0]!.toUpperCase())] = ALTERATIONS[acc] ?? 0;
    }
  }

  #setClef({ type = "", transpose }: Clef): void {
    this.#staff.drums ||= type === "perc";
    this.#octave = type.endsWith("-8") ? -12 : type.endsWith("+8") ? 12 : 0;
    this.#transposition = transpose ?? this.#transposition;
  }

  #setMeter({ type, value }: TimeSignature): void {
    const { num, den } =
      value?.[0] ?? (type === "cut_time" ? { num: "2", den: "2" } : { num: "4", den: "4" });
    const beats = num
      .replace(/[()]/g, "")
      .split("+")
      .reduce((sum, each) => sum + Number(each), 0);
    this.#compound = beats > 3 && beats % 3 === 0;
    if (this.#leads) this.#score.addMeter(this.time, beats, Number(den ?? 4));
  }

  #note(element: Element): void {
    const {
      duration = 0,
      pitches = [],
      rest,
      startTriplet = 0,
      tripletMultiplier,
      endTriplet,
      lyric,
    } = element;
    if (rest?.type === "spacer") return;
    if (rest?.type.endsWith("multimeasure")) {
      this.#restBars(rest.text ?? 1);
      return;
    }
    this.#tuplet = tripletMultiplier ?? this.#tuplet;
    // In compound time 5, 7 or 9 notes take the time of three, where abcjs gives them two.
    const isOdd = [5, 7, 9].includes(startTriplet) && tripletMultiplier === 2 / startTriplet;
    if (isOdd && this.#compound) this.#tuplet = 3 / startTriplet;
    const length = 4 * duration * this.#tuplet;
    const tied = new Map<number, number>();
    for (const { pitch, accidental, startTie } of pitches) {
      const step = ((pitch % 7) + 7) % 7;
      if (accidental) this.#inBar.set(pitch, ALTERATIONS[accidental] ?? 0);
      const alteration = this.#inBar.get(pitch) ?? this.#tied.get(pitch) ?? this.#key[step] ?? 0;
      if (startTie) tied.set(pitch, alteration);
      const written = 60 + 12 * Math.floor(pitch / 7) + MAJOR_SCALE[step]! + alteration;
      this.#score.addNote(
        this.#staff,
        this.time,
        length,
        written + this.#octave + this.#transposition,
        !!startTie,
      );
    }
    if (lyric?.some(({ syllable }) => syllable)) this.#score.syllables.push(this.time);
    this.#tied = tied;
    this.time += length;
    if (endTriplet) this.#tuplet = 1;
  }

  #restBars(bars: number): void {
    if (this.#leads) this.#rested.bars += bars;
    checkLimit("bars", Math.max(bars, this.#rested.bars));
    for (let bar = 0; bar < bars; bar++) {
      this.time += this.#score.barLength;
      checkLimit("quarters", this.time);
      this.#barline();
    }
  }
}

function parsed(text: string): Tune {
  try {
    return abcjs.parseOnly(text)[0] as unknown as Tune;
  } catch (error) {
    throw new InputError(`it is ABC that could not be parsed: ${(error as Error).message}`);
  }
}

/** The last number of a `%%MIDI` line, by which abc2midi and its kin choose a voice's sound. */
function midiSetting(text: string, name: string): number | undefined {
  const found = new RegExp(`^%%MIDI +${name} +(?:\\d+ +)?(-?\\d+)`, "m").exec(text);
  return found ? Number(found[1]) : undefined;
}

function pieceOf(voiceTexts: string[], rested: Rested): Piece {
  checkLimit("parts", voiceTexts.length);
  const score = new Score();
  let led = false;
  for (const text of voiceTexts) {
    const { metaText, lines } = parsed(text);
    if (typeof metaText.title === "string") score.title ||= metaText.title;
    setTempo(score, 0, metaText.tempo);
    // The voice itself, then those that "&" lays over it.
    const layers: Voice[] = [];
    for (const line of lines.flatMap(({ staff = [] }) => staff)) {
      const start = layers[0]?.time ?? 0;
      for (const [i, elements] of (line?.voices ?? []).entries()) {
        if (!layers[i]) {
          const staff = score.addStaff(line.title?.[i]);
          staff.drums = midiSetting(text, "channel") === 10;
          const program = midiSetting(text, "program");
          if (program !== undefined) staff.program = program & 127;
          layers[i] = new Voice(score, staff, !led, midiSetting(text, "transpose") ?? 0, rested);
          led = true;
        }
        layers[i].time = Math.max(layers[i].time, start);
        layers[i].read(line, elements);
      }
    }
  }
  return score.piece("abc");
}

export function readAbc(text: string): Piece[] {
  const rested = { bars: 0 };
  return Array.from(tunebook(text), (voices) => pieceOf(voices, rested));
}
