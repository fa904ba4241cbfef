// Results that must not change by accident. They are filed under the background's name: after a
// change that is meant, give `BACKGROUND` a new one, and the first run writes its file.
import { expect, test } from "vitest";
import { analyse, compareSongs, readPieces } from "../../src/core.ts";
import { BACKGROUND } from "../../src/match/score/significance.ts";
import { FEATURES, weightsFrom } from "../../src/match/score/weights.ts";
import { EXAMPLES } from "../support/examples.ts";

const PAIRS = [
  ["amazing grace, ornamented", "amazing grace"],
  ["amazing grace, in four", "amazing grace"],
  ["amazing grace, in four", "amazing grace, ornamented"],
  ["greensleeves, plain", "greensleeves"],
  ["greensleeves, in the major", "greensleeves"],
  ["scarborough fair, another singer", "scarborough fair"],
  ["band", "auld lang syne"],
  ["band, tune handed on", "piano"],
  ["piano, a beat late", "auld lang syne"],
  ["piano, played freely", "band"],
  ["band, no tune", "band"],
  ["new song", "londonderry air"],
  ["later", "earlier"],
  ["made up, eight bars slowed", "made up"],
  ["made up, two passages", "made up"],
  ["generated 1", "korobeiniki"],
  ["generated 2", "mo li hua"],
  ["new song", "drunken sailor"],
  ["greensleeves", "scarborough fair"],
  ["amazing grace", "auld lang syne"],
  ["mo li hua", "londonderry air"],
  ["made up", "band"],
];

const songOf = async (name) => analyse((await readPieces(EXAMPLES[name]))[0]);
const bars = ({ fromBar, toBar, line }) => `line ${line}, bars ${fromBar}-${toBar}`;

test("the example pairs have the results that the background's name stands for", async () => {
  const lines = [];
  for (const [a, b] of PAIRS) {
    const result = await compareSongs(await songOf(a), await songOf(b));
    const figures = `score ${result.score.toPrecision(5)}, expect ${result.expect.toPrecision(4)}`;
    lines.push(`${a} / ${b}: ${result.level}, ${figures}`);
    for (const { query, source, semitones, pairs } of result.passages) {
      lines.push(`  ${bars(query)} / ${bars(source)}, ${semitones} semitones`);
      for (const side of ["query", "source"]) {
        lines.push(`    ${pairs.map((pair) => pair[side][2]).join(" ")}`);
      }
    }
  }
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(
    `frozen/${BACKGROUND.split(" ")[0]}.txt`,
  );
});

test("a table of weights with one missing, or one too many, is refused", () => {
  const whole = Object.fromEntries(FEATURES.passage.map((name, i) => [name, i]));
  const { gapNear: _, ...lacking } = whole;
  expect([...weightsFrom("passage", whole)]).toEqual([...FEATURES.passage.keys()]);
  expect(() => weightsFrom("passage", lacking)).toThrow(/gapNear/);
  expect(() => weightsFrom("passage", { ...whole, gapNearby: 1 })).toThrow(/gapNearby/);
});
