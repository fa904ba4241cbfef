import { basename, join } from "node:path";
import { mean } from "../../src/base/arithmetic.ts";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import type { Method } from "../../src/match/method.ts";
import { filesIn } from "../support/data.ts";
import type { Section } from "../support/section.ts";
import { csvRows, folkFiles, type Labelled, labelled } from "./melodies.ts";
import { averagePrecision, forEachMethod, searchOf } from "./ranking.ts";

async function meanPrecision(
  method: Method,
  queries: Labelled[],
  pool: Labelled[],
): Promise<string> {
  const search = await searchOf(method, pool);
  const precisions: number[] = [];
  for (const query of queries) {
    const results = (await search(query)).map(({ score }, i) => ({
      score,
      related: pool[i]!.family === query.family,
    }));
    precisions.push(averagePrecision(results.filter((_, i) => pool[i] !== query)));
  }
  return mean(precisions).toFixed(3);
}

export const annotatedFamilies: Section = async (data) => {
  const labels = new Map(
    csvRows(join(data, "mtc-ann/MTC-ANN-tune-family-labels.csv")) as [string, string][],
  );
  const familyOf = (path: string) => labels.get(basename(path).slice(0, -4))!;
  const midi = await labelled(filesIn(join(data, "mtc-ann/midi"), /\.mid$/), familyOf);
  const kern = await labelled(folkFiles(data).paths.filter(familyOf), familyOf);
  const rows = [
    {
      work: `MTC-ANN as MIDI without meters, ${midi.length} tunes: mean average precision`,
    },
    { work: `MTC-ANN as kern, ${kern.length} tunes: mean average precision` },
  ];
  return forEachMethod(rows, async (method) => [
    await meanPrecision(method, midi, midi),
    await meanPrecision(method, kern, kern),
  ]);
};

const QUERIES = 150;

export const allFamilies: Section = async (data) => {
  const { paths, familyOf } = folkFiles(data);
  const pool = await labelled(paths, familyOf);
  const measured = new Set(folkFiles(data, "measure").paths);
  const sizes = new Map<string, number>();
  for (const { family } of pool) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  const eligible = pool.filter(({ name, family }) => measured.has(name) && sizes.get(family)! > 1);
  const queries = shuffled(eligible, seededRandom(11)).slice(0, QUERIES);
  const work = `MTC-FS-INST, ${QUERIES} tunes against all ${pool.length}: mean average precision`;
  return forEachMethod([{ work }], async (method) => [await meanPrecision(method, queries, pool)]);
};
