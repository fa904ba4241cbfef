// `--method siamese` on whole songs: whether its chances come true, and whether it adds to the default.

import { basename, join } from "node:path";
import { mean } from "../../src/base/arithmetic.ts";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import type { Similarity } from "../../src/match/method.ts";
import { reprise } from "../../src/match/reprise.ts";
import { siameseMethod } from "../../src/neural/siamese/method.ts";
import { filesIn } from "../support/data.ts";
import { disputesOf } from "../support/pairs.ts";
import type { Row, Section } from "../support/section.ts";
import { csvRows, folkFiles, type Labelled, labelled, rootOf, songsOf } from "./melodies.ts";
import { clip } from "./plant.ts";
import { averagePrecision, isFirst, searchOf } from "./ranking.ts";

export const calibration: Section = async (data) => {
  const method = await siameseMethod();
  const random = seededRandom(13);
  const { paths, familyOf } = folkFiles(data, "measure");
  const ofFamily = paths.filter((path) => rootOf(familyOf(path)) !== familyOf(path));
  const web = filesIn(join(data, "web-midi"), /\.mid$/i);
  const sets = {
    pop: await songsOf(data, "pop909", "measure"),
    folk: await labelled(shuffled(ofFamily, random).slice(0, 300), familyOf),
    "web-midi": await labelled(shuffled(web, random).slice(0, 200)),
  };
  const rows: Row[] = [];
  for (const [name, songs] of Object.entries(sets)) {
    const search = await searchOf(method, songs);
    for (const bars of [undefined, 8]) {
      const chances: number[] = [];
      for (const song of songs) {
        for (const [i, { chance }] of (
          await search(bars ? clip(song, bars, random) : song)
        ).entries()) {
          if (rootOf(songs[i]!.family) === rootOf(song.family)) continue;
          // The sets hold unlabelled duplicates, which are no false alarms.
          if (chance > 1e-3 || !reprise.explain(song, songs[i]!).same) chances.push(chance);
        }
      }
      const ratios = [10, 100, 1000, 10_000].map((odds) =>
        (odds * mean(chances.map((chance) => chance <= 1 / odds))).toFixed(2),
      );
      rows.push({
        work: `${name}, ${bars ? "8-bar excerpts" : "whole songs"}, ${chances.length} unrelated pairs: how often 1 in 10, 100, 1,000 and 10,000 come true`,
        measured: ratios.map((ratio) => `${ratio}×`).join(", "),
      });
    }
  }
  return rows;
};

/** The network's weight in a sum with the default method. Both scores are logarithms to base 10. */
const WEIGHTS = [0, 0.1, 0.25, 0.5, 1];

export const signal: Section = async (data) => {
  const method = await siameseMethod();
  async function row(
    work: string,
    queries: Labelled[],
    pool: Labelled[],
    figure: (results: Similarity[][]) => string,
  ): Promise<Row> {
    const [plain, network] = await Promise.all(
      [reprise, method].map(async (each) => Promise.all(queries.map(await searchOf(each, pool)))),
    );
    const mixed = (weight: number) =>
      plain!.map((found, q) =>
        found.map((one, i) => ({ ...one, score: one.score + weight * network![q]![i]!.score })),
      );
    return {
      work: `${work}, with the network at weights ${WEIGHTS.join(", ")}`,
      measured: WEIGHTS.map((weight) => figure(mixed(weight))).join(", "),
      baseline: `the network alone ${figure(network!)}`,
    };
  }

  const cases = disputesOf(data, "mcic");
  const column = (side: "earlier" | "later") => labelled(cases.map((each) => each[side]));
  const labels = new Map(
    csvRows(join(data, "mtc-ann/MTC-ANN-tune-family-labels.csv")) as [string, string][],
  );
  const familyOf = (path: string) => labels.get(basename(path, ".krn"))!;
  const tunes = await labelled(folkFiles(data).paths.filter(familyOf), familyOf);
  const precision = (found: Similarity[], q: number) =>
    averagePrecision(
      found.flatMap(({ score }, i) =>
        i === q ? [] : { score, related: tunes[i]!.family === tunes[q]!.family },
      ),
    );
  return [
    await row(
      `MCIC: the earlier song first of ${cases.length}`,
      await column("later"),
      await column("earlier"),
      (all) => String(all.filter(isFirst).length),
    ),
    await row("MTC-ANN as kern: mean average precision", tunes, tunes, (all) =>
      mean(all.map(precision)).toFixed(3),
    ),
  ];
};
