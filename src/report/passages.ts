// Shared passages and their odds, in a musician's words.
import type { Ignored } from "../catalogue/query.ts";
import type { Hit } from "../catalogue/scan.ts";
import type { Passage, Place, Span } from "../match/passage.ts";
import { count, plural, printable } from "./text.ts";

export const bars = ({ fromBar, toBar }: Span): string =>
  fromBar === toBar ? `bar ${fromBar}` : `bars ${fromBar}–${toBar}`;

/** The fit is checked down to about here; rarer figures are extrapolated. */
const RAREST = 1e-9;

/** "about 1 in 4,000", to the one digit that the fit supports. */
export function oneIn(chance: number): string {
  if (chance < RAREST) return "fewer than 1 in a billion";
  return `about 1 in ${count(Math.round(Number((1 / chance).toPrecision(1))))}`;
}

export function shift({ semitones, stretch }: Pick<Passage, "semitones" | "stretch">): string {
  const key =
    semitones === 0
      ? "at the same pitch"
      : `${plural(Math.abs(semitones), "semitone")} ${semitones > 0 ? "higher" : "lower"}`;
  if (stretch === 1) return key;
  const values = { 2: "doubled", 0.5: "halved" }[stretch] ?? (stretch > 1 ? "longer" : "shorter");
  return `${key}, note values ${values}`;
}

const NAMES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];
export const noteName = (pitch: number): string =>
  `${NAMES[pitch % 12]}${Math.floor(pitch / 12) - 1}`;

const MOST_REPEATS = 6;

function place(at: Place, song: string): string {
  const line =
    at.role === "melody"
      ? ""
      : ` (${at.role === "bass" ? "bass" : "another line"}, part ${printable(at.part)})`;
  return `${bars(at)} of ${song}${line}`;
}

function recurrence({ repeats, recurring }: Place, song: string): string[] {
  if (!repeats.length) return recurring ? [`It involves a phrase that recurs in ${song}.`] : [];
  const listed = repeats.slice(0, MOST_REPEATS).map(bars).join(", ");
  const more =
    repeats.length > MOST_REPEATS ? ` and ${count(repeats.length - MOST_REPEATS)} more times` : "";
  return [`It recurs in ${song}: ${listed}${more}.`];
}

function telling({ pairs }: Passage, song: string): string[] {
  const notes = pairs
    .filter((pair) => pair.telling)
    .map(({ query, bar }) => `${noteName(query[2])} (bar ${bar})`);
  return notes.length ? [`The notes of ${song} that weigh most: ${notes.join(", ")}.`] : [];
}

function commonness(others: number | undefined): string[] {
  if (others === undefined) return [];
  return [
    others
      ? `It is also in ${plural(others, "other work")} searched.`
      : "No other work searched has it.",
  ];
}

/** One passage as a heading and its details. The songs' names must be printable. */
export function passageLines(
  passage: Hit["passages"][number],
  query: string,
  source: string,
): string[] {
  const { notes, equalPitches, equalRhythms, ignored } = passage;
  const heading = `${place(passage.query, query)} ↔ ${place(passage.source, source)}, ${shift(passage)}`;
  return [
    ignored ? `${heading} [ignored: free to use]` : heading,
    `Of ${plural(notes, "note")} aligned, ${equalPitches} agree in pitch and ${equalRhythms} in rhythm.`,
    ...(ignored ? [] : telling(passage, query)),
    ...recurrence(passage.query, query),
    ...recurrence(passage.source, source),
    ...commonness(passage.others),
  ];
}

export function numbered(blocks: string[][], indent = ""): string {
  const margin = String(blocks.length).length + 2;
  return blocks
    .flatMap((lines, i) =>
      lines.map((line, k) => indent + (k ? "" : `${i + 1}.`).padEnd(margin) + line),
    )
    .join("\n");
}

export function ignoredLines(ignored: readonly Ignored[], song: string): string[] {
  const spans = new Map<string, Set<string>>();
  for (const span of ignored.toSorted((a, b) => a.from - b.from)) {
    spans.set(span.work, (spans.get(span.work) ?? new Set()).add(bars(span)));
  }
  return [...spans].map(
    ([work, where]) =>
      `Not counted: ${[...where].join(", ")} of ${song}, found in ${printable(work)}.`,
  );
}

export const closing = (background: string): string =>
  `This measures similarity; it is not proof of copying, nor a legal verdict.\nBackground: ${background}.`;
