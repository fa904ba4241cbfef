import { countUpTo } from "../../base/arithmetic.ts";
import { inTimeOrder } from "../timeline.ts";

export const DRUM_CHANNEL = 9;

/** A channel across ports: port × 16 + channel. */
type Channel = number;

interface Change<T> {
  readonly time: number;
  readonly value: T;
}

const BANK = { gm2Drums: 120, gm2Melodic: 121, xgEffects: 126, xgDrums: 127 } as const;

/** The value that each channel's changes give it at a tick, whichever track holds them. */
class Settings<T> {
  #changes = new Map<Channel, Change<T>[]>();
  #sorted = new Map<Channel, { times: number[]; values: T[] }>();

  add(channel: Channel, time: number, value: T): void {
    if (!this.#changes.get(channel)?.push({ time, value })) {
      this.#changes.set(channel, [{ time, value }]);
    }
  }

  has(channel: Channel): boolean {
    return this.#changes.has(channel);
  }

  /** Only once every change has been added. */
  at(channel: Channel, tick: number): T | undefined {
    let sorted = this.#sorted.get(channel);
    if (!sorted) {
      const changes = inTimeOrder(this.#changes.get(channel) ?? []);
      sorted = { times: changes.map((c) => c.time), values: changes.map((c) => c.value) };
      this.#sorted.set(channel, sorted);
    }
    return sorted.values[countUpTo(sorted.times, tick) - 1];
  }
}

/** What each channel plays, by General MIDI and its GS, XG and GM2 extensions. */
export class Instruments {
  readonly programs = new Settings<number>();
  readonly volumes = new Settings<number>();
  #banks = new Settings<number>();
  #drumModes = new Settings<boolean>();
  #anyDrumBank = false;
  #xg = false;

  selectBank(channel: Channel, tick: number, bank: number): void {
    this.#banks.add(channel, tick, bank);
    this.#anyDrumBank ||= bank >= BANK.gm2Drums;
  }

  addSystemExclusive(port: number, tick: number, data: Uint8Array): void {
    if (data[0] === 0x41 && data[2] === 0x42 && data[3] === 0x12 && data[4] === 0x40) {
      // GS "use for rhythm part". Its parts are numbered 10, 1 to 9, 11 to 16.
      if (data[5]! >> 4 !== 1 || data[6] !== 0x15) return;
      const part = data[5]! & 15;
      const channel = part === 0 ? DRUM_CHANNEL : part <= 9 ? part - 1 : part;
      this.#drumModes.add(port * 16 + channel, tick, data[7] !== 0);
    } else if (data[0] === 0x43 && data[2] === 0x4c) {
      this.#xg = true;
      const isPartMode = data[3] === 0x08 && data[5] === 0x07;
      if (isPartMode) this.#drumModes.add(port * 16 + data[4]!, tick, data[6] !== 0);
    }
  }

  /** Whether any message could turn the channel to drums or away from them. */
  mayChangeKind(channel: Channel): boolean {
    return this.#drumModes.has(channel) || (this.#anyDrumBank && this.#banks.has(channel));
  }

  isDrums(channel: Channel, tick: number): boolean {
    const bank = this.#banks.at(channel, tick);
    if (bank === BANK.gm2Drums || bank === BANK.gm2Melodic) return bank === BANK.gm2Drums;
    // On a GS synthesiser these two banks hold ordinary instruments.
    if (this.#xg && (bank === BANK.xgDrums || bank === BANK.xgEffects)) return true;
    return this.#drumModes.at(channel, tick) ?? channel % 16 === DRUM_CHANNEL;
  }
}
