import { type Channel, Settings } from "./settings.ts";
import { channelOfGsPart } from "./tuning.ts";

export const DRUM_CHANNEL = 9;

const BANK = { gm2Drums: 120, gm2Melodic: 121, xgEffects: 126, xgDrums: 127 } as const;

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
      // GS "use for rhythm part".
      if (data[5]! >> 4 !== 1 || data[6] !== 0x15) return;
      const channel = channelOfGsPart(data[5]! & 15);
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

  /** Whether a message, and not the channel's number alone, has made its notes drums or pitches. */
  isDeclared(channel: Channel, drums: boolean): boolean {
    return drums !== (channel % 16 === DRUM_CHANNEL) || (drums && this.mayChangeKind(channel));
  }

  isDrums(channel: Channel, tick: number): boolean {
    const bank = this.#banks.at(channel, tick);
    if (bank === BANK.gm2Drums || bank === BANK.gm2Melodic) return bank === BANK.gm2Drums;
    // On a GS synthesiser these two banks hold ordinary instruments.
    if (this.#xg && (bank === BANK.xgDrums || bank === BANK.xgEffects)) return true;
    return this.#drumModes.at(channel, tick) ?? channel % 16 === DRUM_CHANNEL;
  }
}
