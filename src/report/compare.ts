import type { Comparison } from "../catalogue/compare.ts";
import type { Level } from "../match/significance.ts";
import { closing, ignoredLines, numbered, oneIn, passageLines } from "./passages.ts";
import { printable } from "./text.ts";

const FINDINGS: Record<Level, string> = {
  same: "Same: A and B have the same melody, nearly throughout.",
  strong: "Strong: A and B share more than chance explains.",
  possible: "Possible: A and B are alike enough to be worth a listen.",
  chance: "Chance: A and B share no more than unrelated music does.",
};

export function comparisonText(result: Comparison): string {
  const { level, expect, score, method, passages } = result;
  const often =
    expect > 0.5
      ? "Most unrelated pairs score this high"
      : `Of unrelated pairs, ${oneIn(expect)} scores this high`;
  return [
    `A  ${printable(result.query)}\nB  ${printable(result.source)}`,
    `${FINDINGS[level]}\n${often} (${method === "reprise" ? "" : `${method} `}score ${score.toFixed(2)}).`,
    numbered(passages.map((passage) => passageLines(passage, "A", "B"))),
    ignoredLines(result.ignored, "A").join("\n"),
    closing(result.background),
  ]
    .filter(Boolean)
    .join("\n\n");
}
