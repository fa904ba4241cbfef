import type { Level } from "../match/score/significance.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

/** Styles text for a terminal, or leaves it alone. */
export type Paint = (style: keyof typeof CODES, text: string) => string;

export const plain: Paint = (_style, text) => text;
export const coloured: Paint = (style, text) => `\x1b[${CODES[style]}m${text}\x1b[0m`;

const LEVEL_STYLES = { same: "red", strong: "red", possible: "yellow", chance: "green" } as const;

export const paintLevel = (paint: Paint, level: Level, text: string = level): string =>
  paint(LEVEL_STYLES[level], text);
