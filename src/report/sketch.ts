// A passage's aligned notes in a few lines of text.
import type { PassageInFull } from "../match/beside/in-full.ts";
import type { NotePair } from "../match/explain/passage.ts";
import { spell } from "../music/key.ts";
import type { Paint } from "./paint.ts";

/** With its margin, a sketch stays within 80 columns. */
const COLUMNS = 66;
const COLUMN = 3;
const HEIGHTS = "▁▂▃▄▅▆▇█";

export const SKETCH_LEGEND =
  "In a sketch, B is put in A's key. = equal, ≈ other rhythm, ≠ other pitch.";

const signOf = ({ equalPitch, equalRhythm }: NotePair) =>
  equalPitch ? (equalRhythm ? "=" : "≈") : "≠";

/** The query's contour, its notes, how each pair agrees, and the source's notes in the same key. */
export function sketch({ pairs, semitones, ignored, key }: PassageInFull, paint: Paint): string[] {
  // Two recordings' notes are each named in their own tuning, which may be a semitone off the true interval.
  const equal = pairs.find(({ equalPitch }) => equalPitch);
  const shift = equal ? equal.query[2] - equal.source[2] : semitones;
  const opensBar = (k: number) => k > 0 && pairs[k]!.bar !== pairs[k - 1]!.bar;
  let width = 0;
  const shown = pairs.filter((_, k) => {
    width += COLUMN + (opensBar(k) ? 2 : 0);
    return width <= COLUMNS;
  });
  if (!shown.length) return [];
  const pitches = shown.map(({ query }) => query[2]);
  const low = Math.min(...pitches);
  const range = Math.max(Math.max(...pitches) - low, HEIGHTS.length - 1);
  const row = (label: string, cell: (pair: NotePair) => string) => {
    const cells = shown.map((pair, k) => {
      const barline = opensBar(k) ? (label ? paint("dim", "| ") : "  ") : "";
      const style = ignored ? "dim" : signOf(pair) === "=" ? "green" : "yellow";
      const text = cell(pair);
      return barline + paint(style, text) + " ".repeat(Math.max(COLUMN - text.length, 0));
    });
    const more = label && shown.length < pairs.length ? "…" : "";
    return `  ${label.padEnd(3)}${cells.join("")}${more}`.trimEnd();
  };
  const height = (pitch: number) => Math.round(((pitch - low) * (HEIGHTS.length - 1)) / range);
  return [
    row("", ({ query }) => HEIGHTS[height(query[2])]!.repeat(2)),
    row("A", ({ query }) => spell(query[2], key).name),
    row("", signOf),
    row("B", ({ source }) => spell(source[2] + shift, key).name),
  ];
}
