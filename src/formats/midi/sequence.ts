import type { Meter, Tempo } from "../../music/piece.ts";
import { cleanName, hasTag, textOf } from "../bytes.ts";
import { checkLimit } from "../limits.ts";
import { Instruments } from "./instruments.ts";
import type { NoteTable } from "./notes.ts";

export interface Track {
  name: string;
  instrument: string;
  /** Each port has its own 16 channels. */
  port: number;
  /** Its rows in the note table. */
  readonly firstNote: number;
  endNote: number;
  endTick: number;
  /** Pitch-bend events on each channel. */
  readonly bends: number[];
}

const META = {
  text: 0x01,
  trackName: 0x03,
  instrumentName: 0x04,
  lyric: 0x05,
  port: 0x21,
  tempo: 0x51,
  meter: 0x58,
} as const;

const SHORTEST_BEAT_POWER = 6;

/** Letters in any encoding, as against the line breaks and hyphens that lyric events also hold. */
const hasLetters = (text: Uint8Array): boolean =>
  text.some((byte) => byte > 127 || ((byte | 32) >= 97 && (byte | 32) <= 122));

/** All that a file's tracks say. Times are in ticks. */
export class Sequence {
  readonly notes: NoteTable;
  readonly tracks: Track[] = [];
  readonly instruments = new Instruments();
  readonly meters: Meter[] = [];
  readonly tempos: Tempo[] = [];
  readonly repairs = new Set<string>();
  karaokeTitle = "";
  #lyrics: number[] = [];
  #texts: number[] = [];
  #karaoke = false;
  #marks = 0;

  constructor(notes: NoteTable) {
    this.notes = notes;
  }

  /** Karaoke files keep their words in text events, under headers that begin with "@". */
  get syllables(): number[] {
    return this.#karaoke && this.#texts.length > this.#lyrics.length ? this.#texts : this.#lyrics;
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
        track.name ||= cleanName(textOf(data));
        break;
      case META.instrumentName:
        track.instrument ||= cleanName(textOf(data));
        break;
      case META.lyric:
        // Some sequencers keep chord names in lyric events, after a "%".
        if (hasLetters(data) && !hasTag(data, 0, "%")) this.#lyrics.push(time);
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

  #addText(data: Uint8Array, time: number): void {
    if (hasTag(data, 0, "@")) {
      this.#karaoke ||= hasTag(data, 1, "K") || hasTag(data, 1, "T");
      if (hasTag(data, 1, "T")) this.karaokeTitle ||= cleanName(textOf(data.subarray(2)));
    } else if (hasLetters(data)) this.#texts.push(time);
  }
}
