// Staves as ABC notation.
import { median } from "../../src/base/arithmetic.ts";
import { type Key, keyName, spell } from "../../src/music/key.ts";
import type { Kind } from "./layers.ts";
import { STEPS, type WrittenBar } from "./rhythm.ts";
import { type Placed, type Stave, writtenStretch } from "./staves.ts";

export interface Score {
  readonly abc: string;
  /** Each note and rest, by a place in the text that lies within it. */
  readonly notes: Map<number, { note: Placed; staff: number }>;
}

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

/** Invisible rests of so many steps. */
function padding(steps: number): string {
  let text = "";
  for (const value of [96, 48, 24, 12, 6, 3])
    for (; steps >= value; steps -= value) text += `x${lengthText(value)} `;
  return text;
}

function barLabel({ number, opensBar }: Placed, opensSystem: boolean): string {
  if (!opensSystem) return opensBar ? `"^${number}"` : "";
  const name = number ? `bar ${number}` : "pickup";
  return `"^${opensBar ? name : `(${name})`}"`;
}

type Piece = string | [text: string, note: Placed];

/** The text of one staff, a system at a time. */
class StaffText {
  #meter = "";
  /** The sharps of each note head in this bar. NaN where the reader must be told again. */
  readonly #inForce = new Map<string, number>();
  readonly #stretch: number;
  readonly #key: Key;

  constructor({ layer }: Stave, key: Key) {
    this.#stretch = writtenStretch(layer);
    this.#key = key;
  }

  #head(pitch: number): string {
    const { letter, sharps, signature, octave } = spell(pitch, this.#key);
    const head = letter + (octave > 4 ? "'" : ",").repeat(Math.abs(octave - 4));
    if (sharps === (this.#inForce.get(head) ?? signature)) return head;
    this.#inForce.set(head, sharps);
    return ACCIDENTALS[sharps + 2] + head;
  }

  #written(note: Placed, opensSystem: boolean): Piece[] {
    const { mark, bar, from, to, onBeat, tied, triplet } = note;
    if (note.opensBar) this.#inForce.clear();
    const meter = meterText(bar, this.#stretch);
    const inTriplet = bar.notes.filter((each) => each.triplet === triplet).length;
    const before = [
      meter === this.#meter ? "" : `[M:${meter}]`,
      onBeat ? " " : "",
      triplet !== undefined && onBeat ? `(3:2:${inTriplet}` : "",
      barLabel(note, opensSystem),
    ];
    this.#meter = meter;
    const value = lengthText((to - from) * (triplet === undefined ? 1 : 1.5));
    const text = `${mark ? this.#head(mark.pitch) : "z"}${value}${tied ? "-" : ""}`;
    return [before.join(""), [text, note], note.closesBar ? "|" : ""];
  }

  #beneath(notes: readonly Placed[]): string[] {
    const marks = notes.flatMap(({ mark, continued }) =>
      mark ? [continued ? undefined : mark] : [],
    );
    const rows = [
      marks.map((mark) => mark?.syllable && asLyric(mark.syllable)),
      marks.map((mark) => mark && DEGREES[mark.kind](spell(mark.pitch, this.#key).degree)),
    ];
    return rows
      .map((row) => row.map((text) => text || NO_FIGURE))
      .filter((row) => row.some((text) => text !== NO_FIGURE))
      .map((row) => `w:${row.join(" ")}\n`);
  }

  /** `start` and `end` are the system's, in steps. */
  system(notes: readonly Placed[], start: number, end: number): Piece[] {
    for (const head of this.#inForce.keys()) this.#inForce.set(head, NaN);
    const pieces: Piece[] = [];
    let reached = start;
    for (const [i, note] of notes.entries()) {
      // An invisible rest would end a tie or count in a triplet, so there it comes later.
      const isBound = (note.mark && note.continued) || (note.triplet !== undefined && !note.onBeat);
      const wait = isBound ? 0 : note.from - reached;
      pieces.push(padding(wait), ...this.#written(note, !i));
      reached += wait + note.to - note.from;
    }
    const rest = notes.at(-1)?.tied ? "" : padding(end - reached);
    return [...pieces, `${rest}\n`, ...this.#beneath(notes)];
  }
}

/** `names` must be plain letters. A new system begins at each of the steps `breaks`. */
export function scoreOf(
  staves: readonly Stave[],
  names: readonly string[],
  key: Key,
  breaks: readonly number[] = [],
): Score {
  const signature = keyName(key).replace("♯", "#").replace("♭", "b");
  const voices = staves.map(({ layer }, i) => {
    const clef = median(layer.marks.map(({ pitch }) => pitch))! < 58 ? "bass" : "treble";
    return `V:${i} clef=${clef} name="${names[i]}" subname="${names[i]}"\n`;
  });
  let abc = `X:1\nL:1/1\nM:none\n%%stretchlast 0.6\n%%staffsep 70\n%%sysstaffsep 30\n${voices.join("")}K:${signature}\n`;
  const notes: Score["notes"] = new Map();
  const texts = staves.map((stave) => new StaffText(stave, key));
  for (const [n, start] of [0, ...breaks].entries()) {
    const until = breaks[n] ?? Infinity;
    const held = staves.map(({ notes }) =>
      notes.filter(({ from }) => from >= start && from < until),
    );
    const end = Math.max(...held.flat().map(({ to }) => to));
    for (const [staff, text] of texts.entries()) {
      abc += `[V:${staff}] `;
      for (const piece of text.system(held[staff]!, start, end)) {
        if (typeof piece !== "string") notes.set(abc.length, { note: piece[1], staff });
        abc += typeof piece === "string" ? piece : piece[0];
      }
    }
  }
  return { abc, notes };
}
