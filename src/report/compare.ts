import type { Comparison } from "../commands/compare.ts";
import type { Level } from "../match/score/significance.ts";
import { uncheckedLines } from "./account.ts";
import { identityText, NEVER_RAISES, NO_MELODY, shareText } from "./beside.ts";
import { phraseLines, progressionLines } from "./harmony.ts";
import { type Paint, paintLevel, plain } from "./paint.ts";
import { closing, ignoredLines, numbered, passageLines } from "./passages.ts";
import { soundFinding } from "./sound.ts";
import { printable } from "./text.ts";
import {
  capital,
  IDENTICAL,
  NOT_COMPARED,
  otherSound,
  pairOdds,
  pickedByEar,
  sameMelody,
  selection,
} from "./words.ts";

function finding(result: Comparison & { level: Level }): string {
  const { level, selected } = result;
  if (result.identical) return `Same: A and B ${IDENTICAL}.`;
  const [a, b] = [selection(selected?.query, "A"), selection(selected?.source, "B")];
  const bySound = soundFinding(result, a, b);
  if (bySound) return `${capital(level)}: ${bySound}`;
  const both = `${a} and ${b}`;
  return {
    same: `Same: ${both} have ${sameMelody(result, selected)}.`,
    strong: `Strong: ${both} share more than chance explains.`,
    possible: `Possible: ${both} are alike enough to be worth a listen.`,
    chance: `Chance: ${both} share no more than unrelated music does.`,
  }[level];
}

const PASSAGES_SKETCHED = 3;

export function comparisonText(result: Comparison, paint: Paint = plain): string {
  const { level, score, method, passages } = result;
  const scored = `${method === "reprise" ? "Score" : `The ${method} score is`} ${score.toFixed(2)}.`;
  const beside = [...progressionLines(result.progressions), ...phraseLines(result.words)];
  return [
    `A  ${printable(result.query)}\nB  ${printable(result.source)}`,
    !level
      ? result.chordsAlone
        ? NO_MELODY
        : NOT_COMPARED
      : [
          paintLevel(paint, level, printable(finding({ ...result, level }))),
          ...otherSound({ ...result, level }),
          ...(result.identical ? [] : [pairOdds(result)]),
          ...pickedByEar(result.selected),
          ...shareText(result),
          ...identityText(result.identity, " of all that was compared"),
        ].join("\n"),
    uncheckedLines(result.unchecked, paint).join("\n"),
    numbered(passages.map((passage, i) => passageLines(passage, paint, i < PASSAGES_SKETCHED))),
    beside.length
      ? [...beside, NEVER_RAISES].join("\n")
      : result.chordsAlone && "They have no four chords in a row in common.",
    ignoredLines(result.ignored).join("\n"),
    closing(
      result.background,
      passages.some(({ pairs }) => pairs.length),
      paint,
      level ? `${scored} ` : "",
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}
