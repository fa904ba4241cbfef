import type { Comparison } from "../match/compare.ts";
import type { Level } from "../match/score/significance.ts";
import { type Paint, paintLevel, plain } from "./paint.ts";
import { closing, ignoredLines, numbered, passageLines } from "./passages.ts";
import { printable } from "./text.ts";
import { pairOdds } from "./words.ts";

const FINDINGS: Record<Level, string> = {
  same: "Same: A and B have the same melody, nearly throughout.",
  strong: "Strong: A and B share more than chance explains.",
  possible: "Possible: A and B are alike enough to be worth a listen.",
  chance: "Chance: A and B share no more than unrelated music does.",
};

const PASSAGES_SKETCHED = 3;

export function comparisonText(result: Comparison, paint: Paint = plain): string {
  const { level, expect, score, method, passages } = result;
  const scored = `${method === "reprise" ? "Score" : `The ${method} score is`} ${score.toFixed(2)}.`;
  return [
    `A  ${printable(result.query)}\nB  ${printable(result.source)}`,
    `${paintLevel(paint, level, FINDINGS[level])}\n${pairOdds(expect)} ${scored}`,
    numbered(passages.map((passage, i) => passageLines(passage, paint, i < PASSAGES_SKETCHED))),
    ignoredLines(result.ignored).join("\n"),
    closing(result.background, passages.length > 0, paint),
  ]
    .filter(Boolean)
    .join("\n\n");
}
