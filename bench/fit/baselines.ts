// Fits how each baseline scores unrelated pairs: npx tsx bench/fit/baselines.ts DATA_FOLDER [METHOD...]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dot } from "../../src/base/arithmetic.ts";
import { pick, seededRandom } from "../../src/base/random.ts";
import { type Sized, sizeTraits } from "../../src/match/baselines/intervals.ts";
import { loadMethod, METHOD_NAMES, type MethodName } from "../../src/match/methods.ts";
import { type ChanceModel, type Sample, withTail } from "../../src/match/score/chance-curve.ts";
import {
  hasFamily,
  type Labelled,
  labelled,
  melodiesOf,
  rootOf,
  songsOf,
} from "../accuracy/melodies.ts";
import { clip } from "../accuracy/plant.ts";
import { filesIn } from "../support/data.ts";
import { minimise } from "./minimise.ts";

const [data, ...names] = process.argv.slice(2) as [string, ...MethodName[]];
const random = seededRandom(2);
const pop = await melodiesOf(data, "pop909", "fit");
const sheets = await melodiesOf(data, "lead-sheets", "fit");
const folk = (await songsOf(data, "folk", "fit")).filter(hasFamily);
// Web sites repeat each other's songs, so those meet only songs from elsewhere.
const pianos = await songsOf(data, "pop909", "fit");
const bands = await labelled(filesIn(join(data, "rwc"), /\.mid$/));
const web = await songsOf(data, "web-midi", "fit");
const clips = (songs: Labelled[], bars: number[]) =>
  songs.map((song) => clip(song, pick(bars, random), random));

/** Queries, sources, and thousands of pairs. */
const MIXES: [Labelled[], Labelled[], number][] = [
  [pop, pop, 20],
  [clips(pop, [2, 4, 4]), pop, 50],
  [clips([...pop, ...sheets], [4, 8, 16]), clips([...pop, ...sheets], [4, 8, 16]), 60],
  [sheets, [...sheets, ...pop], 20],
  [folk, folk, 100],
  [clips(folk, [2, 4, 4]), folk, 70],
  [folk, pop, 15],
  [pianos, pianos, 20],
  [bands, web, 20],
  [clips(pop, [4, 8]), web, 20],
];

function tail(samples: Sample[]): ChanceModel {
  const size = samples[0]!.traits.length;
  const sorted = samples.map(({ statistic }) => statistic).sort((a, b) => b - a);
  const upper = (share: number) => sorted[Math.floor(share * sorted.length)]!;
  const values = new Float64Array(2 * size);
  const model = { centre: values.subarray(0, size), logSpread: values.subarray(size) };
  const unit = upper(0.002) - upper(0.1);
  [values[0], values[size]] = [upper(0.1), Math.log(unit)];
  // Quantile regression: the centre is reached by 1 pair in 10, and centre plus spread by 1 in 500.
  const rates = Array.from(values, (_, i) => (i < size ? 0.01 * unit : 0.01));
  minimise(values, rates, 1500, (slope) => {
    for (let n = 0; n < 10_000; n++) {
      const { statistic, traits } = pick(samples, random);
      const spread = Math.exp(dot(traits, model.logSpread));
      const excess = statistic - dot(traits, model.centre);
      for (let i = 0; i < size; i++) {
        slope[i]! += (0.1 - +(excess > 0)) * traits[i]!;
        slope[size + i]! += (0.002 - +(excess > spread)) * traits[i]!;
      }
    }
  });
  const rounded = (numbers: ArrayLike<number>) =>
    Array.from(numbers, (value) => Number(value.toFixed(4)));
  const fitted = { centre: rounded(model.centre), logSpread: rounded(model.logSpread) };
  return withTail(fitted, samples, [0.7, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0001]);
}

const path = new URL("../../src/match/baselines/chance.table.json", import.meta.url);

for (const name of names.length ? names : METHOD_NAMES.filter((each) => each !== "reprise")) {
  const method = await loadMethod(name);
  const prepared = new Map<Labelled, unknown>();
  const prepare = (song: Labelled) =>
    prepared.get(song) ?? prepared.set(song, method.prepare(song)).get(song);
  const samples: Sample[] = [];
  for (const [queries, sources, thousands] of MIXES) {
    for (let n = 0; n < 8 * thousands; n++) {
      const query = pick(queries, random);
      for (let k = 0; k < 40; k++) {
        const source = pick(sources, random);
        if (rootOf(source.family) === rootOf(query.family)) continue;
        const [a, b] = [prepare(query), prepare(source)];
        samples.push({
          statistic: method.score(a, b).score,
          traits: sizeTraits(a as Sized, b as Sized),
        });
      }
    }
  }
  const table = { ...JSON.parse(readFileSync(path, "utf8")), [name]: tail(samples) };
  writeFileSync(path, `${JSON.stringify(table)}\n`);
  console.log(`${name}: ${samples.length} unrelated pairs`);
}
