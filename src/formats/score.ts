// What the printed formats share: ties, pickups and bars split by a repeat sign.

import { countUpTo } from "../base/arithmetic.ts";
import { type Note, notesFrom, type Quarters } from "../music/notes.ts";
import {
  barLength,
  type ChordSymbol,
  type Meter,
  type Part,
  type Piece,
  type Section,
  type Stretch,
  type Syllable,
  type Tempo,
} from "../music/piece.ts";
import { cleanName, UNKNOWN_ENCODING } from "./bytes.ts";
import { Credits } from "./credits.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { playedOrder, type RepeatSign, type SignKind } from "./repeats.ts";
import { distinctTimes, inTimeOrder, textsOf } from "./timeline.ts";

/** Sums of tuplets drift in floating point. This many parts hold every division up to 16. */
const PARTS_OF_A_QUARTER = 720_720 * 16;
const exact = (time: Quarters): Quarters =>
  Math.round(time * PARTS_OF_A_QUARTER) / PARTS_OF_A_QUARTER;
/** Times closer than this are one: a file's divisions may round a tuplet. */
const SAME_TIME: Quarters = 0.02;

/** The notes of an arpeggio are tied into their chord from at most this far before it. */
const LONGEST_TIE: Quarters = 4;

/** As MIDI has them: from one sixty-fourth to 255 whole notes, and up to 16 seconds a quarter. */
const BAR_LENGTHS = [1 / 16, 1020] as const;
const TEMPOS = [3.6, 60_000] as const;
const isWithin = (value: number, [least, most]: readonly [number, number]): boolean =>
  value >= least && value <= most;

type Written = [
  onset: Quarters,
  duration: Quarters,
  pitch: number,
  tiedOn: boolean,
  tiedFrom: boolean,
];

type Joined = [onset: Quarters, duration: Quarters, pitch: number];

export interface Staff {
  name: string;
  program?: number;
  readonly written: Written[];
  /** Its unpitched notes, which make a part of their own. */
  drums?: Staff;
}

/** A piece as a reader gathers it, in any order. */
export class Score {
  readonly credits = new Credits();
  /** Where the file lists the order of its sections, in place of repeat signs. */
  played: Stretch[] | undefined;
  readonly repairs = new Set<string>();
  /** Why some of its music is missing. */
  partial: string | undefined;
  #lastNote?: Quarters;
  #lastChord: Quarters = 0;
  /** By singer, and then by verse. */
  readonly #lyrics = new Map<object, Map<number, Syllable[]>>();
  readonly #chords: ChordSymbol[] = [];
  readonly #sections: Section[] = [];
  readonly #repeatSigns: RepeatSign[] = [];
  #end: Quarters = 0;
  readonly #staves: Staff[] = [];
  readonly #meters: Meter[] = [];
  readonly #tempos: Tempo[] = [];
  readonly #barlines: Quarters[] = [];
  #notes = 0;
  #marks = 0;

  /** The length of a bar in the latest meter. */
  get barLength(): Quarters {
    return barLength(this.#meters.at(-1) ?? { time: 0, beats: 4, unit: 4 });
  }

  get hasMeter(): boolean {
    return this.#meters.length > 0;
  }

  addStaff(name = ""): Staff {
    const staff = { name, written: [] };
    checkLimit("parts", this.#staves.push(staff));
    return staff;
  }

  /** Where a staff's unpitched notes go. A player may change between drums and pitches. */
  drumsOf(staff: Staff): Staff {
    staff.drums ??= { name: "", written: [] };
    return staff.drums;
  }

  /**
   * `tiedOn` joins it to a note of its pitch that begins as it ends, or a little later if that one
   * is `tiedFrom`. A microtone goes to the nearest semitone.
   */
  addNote(
    staff: Staff,
    onset: Quarters,
    duration: Quarters,
    pitch: number,
    tiedOn: boolean,
    tiedFrom = false,
  ): void {
    checkLimit("notes", ++this.#notes);
    const nearest = Math.round(pitch);
    if (nearest >= 0 && nearest <= 127 && onset >= 0 && duration > 0) {
      checkLimit("quarters", onset + duration);
      staff.written.push([exact(onset), exact(duration), nearest, tiedOn, tiedFrom]);
      this.#end = Math.max(this.#end, onset + duration);
      this.#lastNote = Math.max(this.#lastNote ?? 0, onset);
    } else this.repairs.add("a note without a playable pitch or length was left out");
  }

  addMeter(time: Quarters, beats: number, unit: number): void {
    const meter = { time: exact(time), beats, unit };
    if (!(beats > 0 && isWithin(barLength(meter), BAR_LENGTHS))) {
      this.repairs.add("an impossible meter was passed over");
    } else if (this.#takes(time)) this.#meters.push(meter);
  }

  addTempo(time: Quarters, quartersPerMinute: number): void {
    if (isWithin(quartersPerMinute, TEMPOS) && this.#takes(time))
      this.#tempos.push({ time: exact(time), quartersPerMinute });
  }

  /** `text` ends with a hyphen where its word goes on. Singers are listed as they first come. */
  addSyllable(time: Quarters, text: string, singer: object, verse = 0): void {
    if (!this.#takes(time)) return;
    let verses = this.#lyrics.get(singer);
    if (!verses) {
      verses = new Map();
      this.#lyrics.set(singer, verses);
    }
    const syllable = { time: exact(time), text };
    if (!verses.get(verse)?.push(syllable)) verses.set(verse, [syllable]);
  }

  addChord(time: Quarters, symbol: string | undefined): void {
    if (!symbol || !this.#takes(time)) return;
    this.#chords.push({ time: exact(time), symbol });
    this.#lastChord = Math.max(this.#lastChord, exact(time));
  }

  /** When the latest note so far begins or, in a chart that has none, the latest chord. */
  get lastOnset(): Quarters {
    return this.#lastNote ?? this.#lastChord;
  }

  addSection(time: Quarters, name: string): void {
    if (this.#takes(time)) this.#sections.push({ time: exact(time), name });
  }

  addRepeatSign(time: Quarters, kind: SignKind, passes?: readonly number[]): void {
    if (this.#takes(time)) this.#repeatSigns.push({ time: exact(time), kind, passes });
  }

  /** In order of time. */
  addBarline(time: Quarters): void {
    if (exact(time) > (this.#barlines.at(-1) ?? 0) && time < Infinity)
      checkLimit("bars", this.#barlines.push(exact(time)));
  }

  /** Counts something other than a note that a reader has to keep. */
  countMark(): void {
    checkLimit("marks", ++this.#marks);
  }

  /** Whether a mark at this time could bear on a note. */
  #takes(time: Quarters): boolean {
    this.countMark();
    return time >= 0 && time <= LIMITS.quarters;
  }

  piece(format: Piece["format"]): Piece {
    const parts: Part[] = [];
    for (const staff of this.#staves) {
      for (const each of [staff, staff.drums]) {
        if (!each?.written.length) continue;
        parts.push({
          name: cleanName(staff.name),
          notes: notesFrom(joinTies(each.written)),
          drums: each !== staff,
          ...(staff.program !== undefined && { program: staff.program }),
        });
      }
    }
    checkLimit("parts", parts.length);
    const verses = [...this.#lyrics.values()].flatMap((each) =>
      [...each].sort(([a], [b]) => a - b).map(([, verse]) => verse),
    );
    const texts = [
      this.credits.title,
      this.credits.movement,
      ...this.#staves.map(({ name }) => name),
    ];
    const isUndecoded = (text: string) => text.includes("\ufffd");
    if (
      texts.some(isUndecoded) ||
      verses.some((verse) => verse.some(({ text }) => isUndecoded(text)))
    )
      this.repairs.add(UNKNOWN_ENCODING);
    const sung: Quarters[] = [];
    for (const verse of verses) for (const { time } of verse) sung.push(time);
    const end = exact(Math.max(this.#end, this.#barlines.at(-1) ?? 0));
    const played = this.played ?? playedOrder(this.#repeatSigns, end);
    const meters = inTimeOrder(this.#meters).filter(
      (meter, i, all) => meter.beats !== all[i - 1]?.beats || meter.unit !== all[i - 1]?.unit,
    );
    const last = parts.length
      ? Math.max(...parts.map(({ notes }) => notes.onset[notes.length - 1]!))
      : this.lastOnset;
    return {
      format,
      ...this.credits.fields,
      parts,
      meters,
      tempos: inTimeOrder(this.#tempos),
      downbeats: downbeatsOf(this.#barlines, meters, last),
      ...(played && { played }),
      syllables: distinctTimes(sung),
      ...textsOf(verses, this.#chords, this.#sections),
      repairs: [...this.repairs],
      ...(this.partial && { partial: this.partial }),
    };
  }
}

/** In order of time, not of the file, and by both pitch and time, since voices may cross. */
function joinTies(written: Written[]): Note[] {
  const notes: Joined[] = [];
  const latest = new Array<Joined>(128);
  const open = new Map<number, Joined[]>();
  for (const [onset, duration, pitch, tiedOn, tiedFrom] of written.sort((a, b) => a[0] - b[0])) {
    const waiting = open.get(pitch);
    let at = waiting?.findIndex(([start, length]) => Math.abs(start + length - onset) < SAME_TIME);
    if (at === -1 && tiedFrom) {
      at = waiting!.findLastIndex(
        (note) => note === latest[pitch] && isWithin(onset - note[0] - note[1], [0, LONGEST_TIE]),
      );
    }
    let note = at === undefined || at < 0 ? undefined : waiting!.splice(at, 1)[0];
    if (note) note[1] = exact(onset + duration - note[0]);
    else {
      note = [onset, duration, pitch];
      notes.push(note);
      latest[pitch] = note;
    }
    // Only a few voices can hold one pitch at once; older ties were never ended.
    if (tiedOn) open.set(pitch, [...(waiting?.slice(-16) ?? []), note]);
  }
  return notes;
}

/** Undefined for a score without barlines. */
function downbeatsOf(
  barlines: Quarters[],
  meters: Meter[],
  lastOnset: Quarters,
): Quarters[] | undefined {
  if (!barlines.length) return undefined;
  const starts = [0, ...barlines];
  const meterTimes = meters.map(({ time }) => time);
  const fullBar = (i: number): Quarters => {
    const meter = meters[countUpTo(meterTimes, starts[i]! + SAME_TIME) - 1];
    return meter ? barLength(meter) : (starts[i + 2] ?? 0) - starts[i + 1]!;
  };
  const downbeats: Quarters[] = [];
  const hasPickup = starts[1]! < fullBar(0) - SAME_TIME && starts[1]! <= lastOnset;
  for (let i = hasPickup ? 1 : 0; i < starts.length && starts[i]! <= lastOnset; i++) {
    downbeats.push(starts[i]!);
    const splitInTwo =
      meters.length > 0 && Math.abs((starts[i + 2] ?? 0) - starts[i]! - fullBar(i)) < SAME_TIME;
    if (splitInTwo) i++;
  }
  return downbeats;
}
