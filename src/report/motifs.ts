import type { Motifs, RecurringPhrase } from "../commands/motifs.ts";
import { table } from "./table.ts";
import { count, plural, printable } from "./text.ts";

const LISTED = 8;
const BARS_A_ROW = 16;

function some(items: readonly (string | number)[], most: number): string {
  const more = items.length > most ? ` and ${count(items.length - most)} more` : "";
  return items.slice(0, most).join(", ") + more;
}

const where = ({ fromBar, toBar, semitones }: RecurringPhrase["occurrences"][number]) =>
  `${fromBar === toBar ? fromBar : `${fromBar}–${toBar}`}${semitones ? ` (${semitones > 0 ? "+" : ""}${semitones})` : ""}`;

/** The name of a cluster by its place among them: a to z, then aa, ab and so on. */
export const clusterLetter = (index: number): string =>
  (index < 26 ? "" : clusterLetter(Math.floor(index / 26) - 1)) +
  String.fromCharCode(97 + (index % 26));

/** By a bar's number, the place of its cluster. */
export const clusterOfBars = (clusters: readonly { bars: readonly number[] }[]) =>
  new Map(clusters.flatMap(({ bars }, i) => bars.map((bar) => [bar, i])));

export function melodyText({ melodyParts }: Motifs): string {
  const parts = melodyParts.map(({ number, name }) => `part ${number}${name && ` (${name})`}`);
  return `The melody is taken from ${parts.join(" and ")}.`;
}

function repeatCounts({ bars, repeats, clusters }: Motifs): string {
  const clusterOf = clusterOfBars(clusters);
  const rows: (string | number)[][] = [];
  for (const [i, bar] of bars.entries()) {
    const [row, column] = [Math.ceil(bar / BARS_A_ROW), (bar + BARS_A_ROW - 1) % BARS_A_ROW];
    rows[row] ??= row
      ? [`  bar ${(row - 1) * BARS_A_ROW + 1}`, ...new Array(BARS_A_ROW).fill("")]
      : ["  pickup"];
    rows[row]![row ? column + 1 : 1] = clusterOf.has(bar)
      ? `${repeats[i]}${clusterLetter(clusterOf.get(bar)!)}`
      : repeats[i]!;
  }
  return `How often each bar is played (r), with the letter of like bars\n${table(rows.filter(Boolean), `l${"r".repeat(BARS_A_ROW)}`)}`;
}

const section = (title: string, none: string, head: string[], rows: (string | number)[][]) =>
  rows.length
    ? `${title}\n${table(
        [head, ...rows.slice(0, LISTED)].map((row) => ["", ...row]),
        "lr".padEnd(head.length, "r"),
      )}${rows.length > LISTED ? `\n  And ${count(rows.length - LISTED)} more; --json lists them.` : ""}`
    : none;

export function motifsText(result: Motifs): string {
  const { work, bars, motifs, clusters, phrases } = result;
  const inMotifs = motifs.reduce((sum, { repeats }) => sum + repeats, 0);
  return [
    `${printable(work)}: ${plural(bars.length, "bar")} with notes, ${count(inMotifs)} of them in ${plural(motifs.length, "motif")} (bars played 5 times or more).\n${printable(melodyText(result))}`,
    section(
      "Recurring phrases of the melody, the most salient first",
      "No phrase of the melody recurs.",
      ["Notes", "Times", "Bars (semitones from the first)"],
      phrases.map(({ notes, occurrences }) => [
        notes,
        occurrences.length,
        some(occurrences.map(where), LISTED),
      ]),
    ),
    section(
      "Bars that are alike, all parts merged",
      "No two bars are alike.",
      ["Letter", "Times", "Bars"],
      clusters.map((cluster, i) => [
        clusterLetter(i),
        cluster.repeats,
        some(cluster.bars, BARS_A_ROW),
      ]),
    ),
    repeatCounts(result),
  ].join("\n\n");
}
