// Shared passages for the terminal. The query is called A, and the source B.

import type { Hit } from "../commands/scan.ts";
import type { PassageInFull } from "../match/beside/in-full.ts";
import type { Ignored } from "../match/ignore.ts";
import { spell } from "../music/key.ts";
import { formText, identityText } from "./beside.ts";
import { besideLines } from "./harmony.ts";
import type { Paint } from "./paint.ts";
import { commonness } from "./prior-art.ts";
import { SKETCH_LEGEND, sketch } from "./sketch.ts";
import { printable } from "./text.ts";
import { agreement, bars, CAUTION, clock, place, recurrence, shift } from "./words.ts";

function telling({ pairs, key }: PassageInFull): string[] {
  const byBar = new Map<string, string[]>();
  for (const { query, bar: number } of pairs.filter((pair) => pair.telling)) {
    const { name, octave } = spell(query[2], key);
    const bar = number === null ? clock(query[0]) : `bar ${number}`;
    byBar.set(bar, [...(byBar.get(bar) ?? []), name + octave]);
  }
  const notes = [...byBar].map(([bar, names]) => `${names.join(" ")} (${bar})`);
  return notes.length ? [`The notes of A that weigh most: ${notes.join(", ")}.`] : [];
}

/** One passage as a heading and its details. */
export function passageLines(
  passage: Hit["passages"][number],
  paint: Paint,
  sketched: boolean,
): string[] {
  const { query, source, pairs, ignored } = passage;
  const heading = printable(`${place(query, "A")} ↔ ${place(source, "B")}, ${shift(passage)}`);
  return [
    ignored ? paint("dim", `${heading} [ignored: free to use]`) : paint("bold", heading),
    ...(sketched && pairs.length ? sketch(passage, paint) : []),
    agreement(passage),
    ...(ignored ? [] : telling(passage)),
    ...identityText(passage.identity),
    ...formText(passage).map(printable),
    ...recurrence(passage),
    ...(sketched ? besideLines(passage) : []),
    ...commonness(passage).map(printable),
  ];
}

export function numbered(blocks: string[][], indent = ""): string {
  const margin = String(blocks.length).length + 2;
  return blocks
    .flatMap((lines, i) => [
      ...(blocks[i - 1]?.[1] ? [""] : []),
      ...lines.map((line, k) => indent + (k ? "" : `${i + 1}.`).padEnd(margin) + line),
    ])
    .join("\n");
}

export function ignoredLines(ignored: readonly Ignored[]): string[] {
  const spans = new Map<string, Set<string>>();
  for (const span of ignored.toSorted((a, b) => a.from - b.from)) {
    spans.set(span.work, (spans.get(span.work) ?? new Set()).add(bars(span)));
  }
  return [...spans].map(
    ([work, where]) => `Not counted: ${[...where].join(", ")} of A, found in ${printable(work)}.`,
  );
}

export const closing = (background: string, sketched: boolean, paint: Paint, scored = ""): string =>
  [...(sketched ? [SKETCH_LEGEND] : []), CAUTION, `${scored}Background: ${background}.`]
    .map((line) => paint("dim", line))
    .join("\n");
