import { printable } from "./text.ts";

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/gu;
const COMBINING = /[\u0300-\u036f]/g;

/** Terminal columns taken. */
const width = (text: string): number => text.replace(WIDE, "..").replace(COMBINING, "").length;

/**
 * Rows as aligned columns, each cell made printable. `align` has a letter for each column, "l" or
 * "r"; columns beyond it are aligned left.
 */
export function table(rows: readonly (readonly (string | number)[])[], align = ""): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, width(cell));
  }
  const pad = (cell: string, i: number) => {
    const gap = " ".repeat(widths[i]! - width(cell));
    return align[i] === "r" ? gap + cell : cell + gap;
  };
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Rows under a row of headings, as Markdown. */
export function markdownTable([head, ...rows]: readonly (readonly string[])[]): string {
  return table(
    [head!, head!.map(() => "---"), ...rows].map((row) => [...row.map((cell) => `| ${cell}`), "|"]),
  );
}
