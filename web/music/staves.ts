// Layers as written notes, one staff each, with bars that are aligned set one above the other.
import type { Layer } from "./layers.ts";
import { STEPS, type Written, type WrittenBar, writtenBars } from "./rhythm.ts";

/** A note or a rest at its place in the score. */
export interface Placed extends Written {
  /** In steps from the start of the score. */
  readonly from: number;
  readonly to: number;
  readonly bar: WrittenBar;
  readonly number: number;
  readonly opensBar: boolean;
  readonly closesBar: boolean;
}

export interface Stave {
  readonly layer: Layer;
  readonly notes: readonly Placed[];
}

/** Barlines that are closer than this, in quarters, are the same one. */
const TOGETHER = 0.4;
const SIXTEENTH = STEPS / 4;

/** Doubled or halved values are undone, so that they compare. Others cannot be written. */
export const writtenStretch = ({ stretch }: Layer): number =>
  Number.isInteger(Math.log2(stretch)) ? stretch : 1;

class Filling implements Stave {
  readonly layer: Layer;
  readonly notes: Placed[] = [];
  readonly #bars: WrittenBar[];
  #next = 0;
  #barBegan = 0;

  constructor(layer: Layer) {
    this.layer = layer;
    this.#bars = writtenBars(layer);
  }

  get filled(): number {
    return this.notes.at(-1)?.to ?? 0;
  }

  /** When its next bar begins, on the common time line. */
  get upcoming(): number {
    return this.layer.bars[this.#next]?.from ?? Infinity;
  }

  /** The step that its latest bar has reached at a time of the common line. */
  stepAt(time: number): number {
    const bar = this.layer.bars[this.#next - 1];
    if (!bar) return 0;
    const share = Math.min((time - bar.from) / (bar.to - bar.from), 1);
    const step = this.#barBegan + share * (this.filled - this.#barBegan);
    return SIXTEENTH * Math.round(step / SIXTEENTH);
  }

  addBar(at: number): void {
    const bar = this.#bars[this.#next]!;
    const { number } = this.layer.bars[this.#next++]!;
    this.#barBegan = at;
    for (const [i, note] of bar.notes.entries()) {
      const from = i ? this.filled : at;
      const to = from + note.length * writtenStretch(this.layer);
      const closesBar = i === bar.notes.length - 1;
      this.notes.push({ ...note, from, to, bar, number, opensBar: !i, closesBar });
    }
  }
}

/** A staff that has run a beat or more ahead of another waits for it at its next barline. */
export function stavesOf(layers: readonly Layer[]): Stave[] {
  const staves = layers.map((layer) => new Filling(layer));
  const soonest = () => Math.min(...staves.map(({ upcoming }) => upcoming));
  for (let time = soonest(); time < Infinity; time = soonest()) {
    const due = staves.filter(({ upcoming }) => upcoming < time + TOGETHER);
    const ready = Math.max(...due.map(({ filled }) => filled));
    const reached = Math.max(...staves.map((stave) => stave.stepAt(time)));
    for (const stave of due) stave.addBar(!ready || reached - ready >= STEPS ? reached : ready);
  }
  return staves;
}
