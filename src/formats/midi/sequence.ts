import type { ChordSymbol, Meter, Part, Tempo } from "../../music/piece.ts";
import { hasTag, textOf } from "../bytes.ts";
import { typedChord } from "../chords.ts";
import { checkLimit } from "../limits.ts";
import { Instruments } from "./instruments.ts";
import type { NoteTable } from "./notes.ts";
import { Tuning } from "./tuning.ts";
import { hasLetters, type TextEvent } from "./words.ts";

export interface Track {
  name?: Uint8Array;
  instrument?: Uint8Array;
  /** Each port has its own 16 channels. */
  port: number;
  /** Its rows in the note table. */
  readonly firstNote: number;
  endNote: number;
  endTick: number;
  /** For each channel that has any: the tick and the value, within ±8,192, of each pitch bend in turn. */
  readonly bends: (number[] | undefined)[];
  /** Likewise, the ticks at which the sustain pedal goes down and up in turn. */
  readonly pedals: (number[] | undefined)[];
}

const META = {
  text: 0x01,
  trackName: 0x03,
  instrumentName: 0x04,
  lyric: 0x05,
  marker: 0x06,
  port: 0x21,
  tempo: 0x51,
  meter: 0x58,
} as const;

const SHORTEST_BEAT_POWER = 6;

const unlessBlank = (data: Uint8Array) => (data.some((byte) => byte > 32) ? data : undefined);

/** All that a file's tracks say. Times are in ticks. */
export class Sequence {
  readonly notes: NoteTable;
  readonly tracks: Track[] = [];
  readonly instruments = new Instruments();
  readonly tuning = new Tuning();
  readonly markers: TextEvent[] = [];
  readonly chords: ChordSymbol[] = [];
  readonly meters: Meter[] = [];
  readonly tempos: Tempo[] = [];
  readonly repairs = new Set<string>();
  /** Why some of its events are missing. */
  partial: string | undefined;
  karaokeTitle: Uint8Array | undefined;
  /** How many notes bends have added. */
  bentNotes = 0;
  #noteless: Track[] | undefined;
  #lyrics: TextEvent[] = [];
  #texts: TextEvent[] = [];
  #karaoke = false;
  #marks = 0;

  constructor(notes: NoteTable) {
    this.notes = notes;
  }

  /** Karaoke files keep their words in text events, under headers that begin with "@". */
  get words(): TextEvent[] {
    const count = (events: TextEvent[]) => events.filter(({ data }) => hasLetters(data)).length;
    return this.#karaoke && count(this.#texts) > count(this.#lyrics) ? this.#texts : this.#lyrics;
  }

  /**
   * A part's bends or pedal: its own track's, or those of a track without notes. Other tracks may
   * share its channel only because a DAW has put them all on the first.
   */
  controlsOf({ track, channel }: Part, kind: "bends" | "pedals"): number[] | undefined {
    const own = this.tracks[track!]!;
    const has = (each: Track) => each.port === own.port && each[kind][channel!]?.length;
    this.#noteless ??= this.tracks.filter(({ firstNote, endNote }) => firstNote === endNote);
    return (has(own) ? own : this.#noteless.find(has))?.[kind][channel!];
  }

  /** Counts an event other than a note that may have to be kept. */
  countMark(): void {
    checkLimit("marks", ++this.#marks);
  }

  addMeta(track: Track, type: number, data: Uint8Array, time: number): void {
    switch (type) {
      case META.text:
        this.#addText(data, time);
        break;
      case META.trackName:
        track.name ??= unlessBlank(data);
        break;
      case META.instrumentName:
        track.instrument ??= unlessBlank(data);
        break;
      case META.lyric:
        // Some sequencers keep chord names in lyric events, after a "%".
        if (hasTag(data, 0, "%")) this.#addChord(textOf(data.subarray(1)), time);
        else if (data.length) this.#lyrics.push(this.#event(data, time));
        break;
      case META.marker:
        this.markers.push(this.#event(data, time));
        break;
      case META.port:
        track.port = data[0] ?? 0;
        break;
      case META.tempo: {
        const microseconds = data.length < 3 ? 0 : (data[0]! << 16) | (data[1]! << 8) | data[2]!;
        if (microseconds) this.tempos.push({ time, quartersPerMinute: 6e7 / microseconds });
        else this.repairs.add("an impossible tempo was passed over");
        break;
      }
      case META.meter: {
        const [beats, power = Infinity] = data;
        if (beats && power <= SHORTEST_BEAT_POWER) {
          this.meters.push({ time, beats, unit: 2 ** power });
        } else this.repairs.add("an impossible meter was passed over");
        break;
      }
    }
  }

  #event(data: Uint8Array, time: number): TextEvent {
    return { time, track: this.tracks.length, data };
  }

  #addText(data: Uint8Array, time: number): void {
    if (hasTag(data, 0, "@")) {
      this.#karaoke ||= hasTag(data, 1, "K") || hasTag(data, 1, "T");
      if (hasTag(data, 1, "T")) this.karaokeTitle ??= unlessBlank(data.subarray(2));
    } else if (data.length) this.#texts.push(this.#event(data, time));
  }

  #addChord(text: string, time: number): void {
    const symbol = typedChord(text);
    if (symbol) this.chords.push({ time, symbol });
  }
}
