// Layers as ABC notation, one staff each, with bars that are aligned set one above the other.
import { median } from "../../src/base/arithmetic.ts";
import { type Key, keyName, spell } from "../../src/music/key.ts";
import { type Kind, type Layer, type Mark, runsOf } from "./layers.ts";
import { STEPS, type WrittenBar, writtenBars } from "./rhythm.ts";

export interface Score {
  readonly abc: string;
  /** Each written note, by a place in the text that lies within it. */
  readonly notes: Map<number, { mark: Mark; staff: number }>;
}

/** Barlines that are closer than this, in quarters, are the same one. */
const TOGETHER = 0.4;
const ACCIDENTALS = ["__", "_", "=", "^", "^^"];
/** A blank syllable. abcjs lets a rest use up ABC's own skip, "*", which shifts all later figures. */
const NO_FIGURE = "~";
const DEGREES: Record<Kind, (degree: string) => string> = {
  equal: (degree) => degree,
  retimed: (degree) => `≈${degree}`,
  repitched: (degree) => `≠${degree}`,
  unmatched: (degree) => `(${degree})`,
  outside: () => NO_FIGURE,
};

/** A syllable, with ABC's own signs turned into others that look like them. */
const asLyric = (text: string) =>
  text
    .replace(/[\s\p{Cc}]+/gu, "~")
    .replaceAll("-", "‐")
    .replace(/[_*|\\%$&]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + FULL_WIDTH));
const FULL_WIDTH = 0xfee0;

/** Doubled or halved values are undone, so that they compare. Others cannot be written. */
export const writtenStretch = ({ stretch }: Layer): number =>
  Number.isInteger(Math.log2(stretch)) ? stretch : 1;

/** A length in steps as a multiple of ABC's unit, a whole note here. */
function lengthText(steps: number): string {
  let [top, bottom] = [(steps * 16) / 3, (4 * STEPS * 16) / 3];
  while (top % 2 === 0 && bottom > 1) [top, bottom] = [top / 2, bottom / 2];
  return `${top}/${bottom}`;
}

function meterText({ length, beat }: WrittenBar, stretch: number): string {
  const unit = beat === STEPS && length % STEPS === 0 ? 4 : 8;
  const beats = (length * unit) / (4 * STEPS);
  return stretch < 1 ? `${beats}/${unit / stretch}` : `${beats * stretch}/${unit}`;
}

/** The text of one staff, built a system at a time. */
class Staff {
  /** How far the system is written, in steps. */
  filled = 0;
  #parts: (string | [string, Mark])[] = [];
  #degrees: string[] = [];
  #syllables: string[] = [];
  #meter: string;
  #next = 0;
  readonly #bars: WrittenBar[];
  readonly #layer: Layer;
  readonly #key: Key;

  constructor(layer: Layer, key: Key) {
    this.#layer = layer;
    this.#key = key;
    this.#bars = writtenBars(layer);
    this.#meter = "";
  }

  /** When its next bar begins, on the common time line. */
  get upcoming(): number {
    return this.#layer.bars[this.#next]?.from ?? Infinity;
  }

  padTo(step: number): void {
    for (const value of [96, 48, 24, 12, 6, 3]) {
      for (; this.filled + value <= step; this.filled += value) {
        this.#parts.push(`x${lengthText(value)} `);
      }
    }
  }

  writeBar(): void {
    const bar = this.#bars[this.#next]!;
    const stretch = writtenStretch(this.#layer);
    const meter = meterText(bar, stretch);
    if (meter !== this.#meter) this.#parts.push(`[M:${meter}]`);
    this.#meter = meter;
    const { number } = this.#layer.bars[this.#next]!;
    const label = number ? `${this.#degrees.length ? "" : "bar "}${number}` : "pickup";
    const inForce = new Map<string, number>();
    for (const [i, { mark, length, onBeat, continued, tied, triplet }] of bar.notes.entries()) {
      if (onBeat) this.#parts.push(" ");
      if (triplet !== undefined && onBeat) {
        this.#parts.push(`(3:2:${bar.notes.filter((note) => note.triplet === triplet).length}`);
      }
      if (i === 0) this.#parts.push(`"^${label}"`);
      const value = lengthText(length * stretch * (triplet === undefined ? 1 : 1.5));
      if (!mark) {
        this.#parts.push(`z${value}`);
        continue;
      }
      const { letter, sharps, signature, octave, degree } = spell(mark.pitch, this.#key);
      const head = letter + (octave > 4 ? "'" : ",").repeat(Math.abs(octave - 4));
      const accidental = sharps === (inForce.get(head) ?? signature) ? "" : ACCIDENTALS[sharps + 2];
      inForce.set(head, sharps);
      this.#parts.push([`${accidental}${head}${value}${tied ? "-" : ""}`, mark]);
      this.#syllables.push(continued || !mark.syllable ? NO_FIGURE : asLyric(mark.syllable));
      this.#degrees.push(continued ? NO_FIGURE : DEGREES[mark.kind](degree));
    }
    this.#parts.push("|");
    this.filled += bar.length * stretch;
    this.#next++;
  }

  /** Hands over the system's text, and begins the next. */
  endSystem(): (string | [string, Mark])[] {
    const beneath = [this.#syllables, this.#degrees].filter((row) =>
      row.some((text) => text !== NO_FIGURE),
    );
    const parts = [...this.#parts, "\n", ...beneath.map((row) => `w:${row.join(" ")}\n`)];
    [this.#parts, this.#degrees, this.#syllables, this.filled] = [[], [], [], 0];
    return parts;
  }
}

/** Writes the bars that begin before `until`. Where staves fall out of step, the shorter waits. */
function writeSystem(staves: readonly Staff[], until: number): void {
  const soonest = () => Math.min(...staves.map(({ upcoming }) => upcoming));
  const start = soonest();
  for (let time = start; time < until - TOGETHER; time = soonest()) {
    const due = staves.filter(({ upcoming }) => upcoming < time + TOGETHER);
    const late = 6 * Math.round(((time - start) * STEPS) / 6);
    const at = Math.max(...due.map(({ filled }) => filled)) || late;
    for (const staff of due) {
      staff.padTo(at);
      staff.writeBar();
    }
  }
  const end = Math.max(...staves.map(({ filled }) => filled));
  for (const staff of staves) staff.padTo(end);
}

/** When each system ends: after about `most` bars, at a barline of all staves if one is near. */
function systemEnds([top, ...others]: readonly Layer[], most: number): number[] {
  const shared = (time: number) =>
    others.every(
      ({ bars }) => !bars.some(({ from, to }) => from + TOGETHER < time && time < to - TOGETHER),
    );
  const ends: number[] = [];
  for (let rest = top!.bars; rest.length > most; ) {
    const run = runsOf(rest, most)[0]!;
    const last =
      run.findLast(({ to }, i) => 2 * (i + 1) >= run.length && shared(to)) ?? run.at(-1)!;
    ends.push(last.to);
    rest = rest.slice(rest.indexOf(last) + 1);
  }
  return [...ends, Infinity];
}

/** `names` must be plain letters. */
export function scoreOf(
  layers: readonly Layer[],
  names: readonly string[],
  key: Key,
  barsInSystem: number,
): Score {
  const signature = keyName(key).replace("♯", "#").replace("♭", "b");
  const voices = layers.map(({ marks }, i) => {
    const clef = median(marks.map(({ pitch }) => pitch))! < 58 ? "bass" : "treble";
    return `V:${i} clef=${clef} name="${names[i]}" subname="${names[i]}"\n`;
  });
  let abc = `X:1\nL:1/1\nM:none\n%%stretchlast 0.6\n%%staffsep 70\n%%sysstaffsep 30\n${voices.join("")}K:${signature}\n`;
  const notes: Score["notes"] = new Map();
  const staves = layers.map((layer) => new Staff(layer, key));
  for (const until of systemEnds(layers, barsInSystem)) {
    writeSystem(staves, until);
    for (const [i, staff] of staves.entries()) {
      abc += `[V:${i}] `;
      for (const part of staff.endSystem()) {
        if (typeof part !== "string") notes.set(abc.length, { mark: part[1], staff: i });
        abc += typeof part === "string" ? part : part[0];
      }
    }
  }
  return { abc, notes };
}
