// The messages that make a key sound at another pitch, by General MIDI, its tuning standard, GS and XG.
import { type Change, type Channel, Settings } from "./settings.ts";

const CONTROL = { data: 6, otherFine: 98, otherCoarse: 99, fine: 100, coarse: 101 } as const;
const PARAMETER = { bendRange: 0, coarseTuning: 2, mpeZone: 6, none: 0x3fff } as const;
const DEFAULT_BEND_RANGE = 2;
const MPE_BEND_RANGE = 48;
/** Stands for every channel. */
const MASTER = -1;
/** Shifts are stored as semitones plus this. */
const CENTRE = 64;

export const isTuningControl = (control: number): boolean =>
  control === CONTROL.data || (control >= CONTROL.otherFine && control <= CONTROL.coarse);

export class Tuning {
  /** Whether any key sounds at another pitch, bends aside. */
  isChanged = false;
  readonly #ranges = new Settings<number>();
  readonly #shifts = new Settings<number>();
  /** By key in place of channel: the pitch that it sounds. */
  readonly #keys = new Settings<number>();
  readonly #parameters = new Map<Channel, number>();

  control(channel: Channel, tick: number, control: number, value: number): void {
    const chosen = this.#parameters.get(channel) ?? PARAMETER.none;
    if (control === CONTROL.fine) this.#parameters.set(channel, (chosen & ~127) | value);
    else if (control === CONTROL.coarse)
      this.#parameters.set(channel, (value << 7) | (chosen & 127));
    else if (control !== CONTROL.data) this.#parameters.delete(channel);
    else if (chosen === PARAMETER.bendRange) this.#ranges.add(channel, tick, value);
    else if (chosen === PARAMETER.coarseTuning) this.#shift(channel, tick, value);
    else if (chosen === PARAMETER.mpeZone) {
      const step = channel % 16 ? -1 : 1;
      for (let member = 1; member <= Math.min(value, 15); member++) {
        this.#ranges.add(channel + step * member, tick, MPE_BEND_RANGE);
      }
    }
  }

  addSystemExclusive(port: number, tick: number, data: Uint8Array): void {
    const [maker, , a, b, c, d, e, f] = data;
    if (maker === 0x7f && a === 4 && b === 4) this.#shift(MASTER, tick, d);
    else if ((maker === 0x7e || maker === 0x7f) && a === 8) this.#retune(tick, data);
    else if (maker === 0x41 && a === 0x42 && b === 0x12 && c === 0x40) {
      if (d === 0 && e === 5) this.#shift(MASTER, tick, f);
      if (d! >> 4 === 1 && e === 0x16) this.#shift(port * 16 + channelOfGsPart(d! & 15), tick, f);
    } else if (maker === 0x43 && a === 0x4c) {
      if (b === 0 && c === 0 && d === 6) this.#shift(MASTER, tick, e);
      if (b === 8 && d === 8) this.#shift(port * 16 + c!, tick, e);
    }
  }

  /** In semitones, for a bend as far as it goes; in time order, from before the start. */
  bendRanges(channel: Channel): Change<number>[] {
    return [{ time: -1, value: DEFAULT_BEND_RANGE }, ...this.#ranges.changes(channel)];
  }

  pitchOf(key: number, channel: Channel, tick: number): number {
    const shift = (this.#shifts.at(channel, tick) ?? 0) + (this.#shifts.at(MASTER, tick) ?? 0);
    return (this.#keys.at(key, tick) ?? key) + shift;
  }

  /** Synthesisers shift by two octaves at most; more is another parameter's value gone astray. */
  #shift(channel: Channel, tick: number, value = CENTRE): void {
    if (Math.abs(value - CENTRE) > 24) return;
    this.#shifts.add(channel, tick, value - CENTRE);
    this.isChanged ||= value !== CENTRE;
  }

  /** A dump of all 128 keys, or a list of some. Each has a semitone and a 14-bit fraction of one. */
  #retune(tick: number, data: Uint8Array): void {
    const dump = { 1: 21, 4: 22 }[data[3]!];
    const list = { 2: 6, 7: 7 }[data[3]!];
    const from = dump ?? list ?? Infinity;
    for (let i = 0, at = from; i < 128 && at + (dump ? 3 : 4) < data.length; i++, at += 3) {
      const key = dump ? i : data[at++]!;
      const isUnchanged = data[at] === 127 && data[at + 1] === 127;
      const pitch = data[at]! + (data[at + 1]! > 64 ? 1 : 0);
      if (isUnchanged || (pitch === key && !this.#keys.has(key))) continue;
      this.#keys.add(key, tick, pitch);
      this.isChanged = true;
    }
  }
}

/** GS numbers its parts 10, 1 to 9, 11 to 16. */
export const channelOfGsPart = (part: number): number =>
  part === 0 ? 9 : part <= 9 ? part - 1 : part;
