// Does a stated chance come true, on music that it was not fitted to?
import { writeFileSync } from "node:fs";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import { reprise } from "../../src/match/reprise.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { clip } from "../fit/cases.ts";
import { percent } from "../support/figures.ts";
import type { Row, Section } from "../support/section.ts";
import { calibrationPlot } from "./calibration-plot.ts";
import {
  folkFiles,
  hasFamily,
  type Labelled,
  labelled,
  melodyAlone,
  rootOf,
  songsOf,
} from "./melodies.ts";

/** For each query, its chance against every source that is not known to be related. */
function chances(
  queries: Labelled[],
  sources: Labelled[],
  wholeOf = (query: Labelled) => query,
): number[][] {
  const prepared = sources.map((song) => reprise.prepare(song));
  return queries.map((query) => {
    const encodedLines = reprise.prepare(query);
    return sources.flatMap((source, i) => {
      if (rootOf(source.family) === rootOf(query.family)) return [];
      const { chance } = reprise.score(encodedLines, prepared[i]!);
      // The sets hold unlabelled duplicates, which are no false alarms.
      return chance < 1e-4 && reprise.explain(wholeOf(query), source).same ? [] : chance;
    });
  });
}

export const calibration: Section = async (data) => {
  const random = seededRandom(13);
  const pop = await songsOf(data, "pop909", "measure");
  const allPop = [...pop, ...(await songsOf(data, "pop909", "fit"))];
  const folk = shuffled((await songsOf(data, "folk", "measure")).filter(hasFamily), random);
  const wholes = new Map<Labelled, Labelled>();
  const hooks = (songs: Labelled[]) =>
    songs.map((song) => {
      const hook = clip(song, 4, random);
      wholes.set(hook, song);
      return hook;
    });
  const wholeOf = (hook: Labelled) => wholes.get(hook)!;
  const curves = Object.entries({
    "pop, whole arrangements": chances(pop, allPop),
    "pop, whole melodies": chances(pop.map(melodyAlone), allPop.map(melodyAlone)),
    "pop, 4-bar hooks": chances(hooks([...pop, ...pop]), allPop, wholeOf),
    "folk, whole tunes": chances(folk.slice(0, 500), folk.slice(500, 1500)),
    "folk, 4-bar hooks": chances(hooks(folk.slice(0, 500)), folk.slice(500, 1500), wholeOf),
  }).map(([name, all]) => ({ name, chances: all.flat() }));
  if (process.env.PLOT) writeFileSync(process.env.PLOT, calibrationPlot(curves));
  return curves.flatMap(({ name, chances }) =>
    [100, 10_000].map((odds): Row => {
      const reached = chances.filter((chance) => chance <= 1 / odds).length;
      return {
        work: `A stated 1 in ${odds}: ${name}`,
        measured: `${((reached * odds) / chances.length).toFixed(2)}× as often (${reached} of ${chances.length} pairs)`,
      };
    }),
  );
};

export const falseAlarms: Section = async (data) => {
  const random = seededRandom(14);
  const pop = await songsOf(data, "pop909", "measure");
  const sheets = await songsOf(data, "lead-sheets", "measure");
  const popWorks = [
    ...pop,
    ...(await songsOf(data, "pop909", "fit")),
    ...(await songsOf(data, "lead-sheets", "fit")),
  ];
  const { paths, familyOf } = folkFiles(data);
  const folkWorks = shuffled(await labelled(paths, familyOf), random);
  const measured = new Set(folkFiles(data, "measure").paths);
  const folk = folkWorks.filter((song) => measured.has(song.name) && hasFamily(song)).slice(-200);
  const searches: [string, Labelled[], Labelled[]][] = [
    ["pop songs", pop, popWorks.slice(0, 1000)],
    ["folk tunes", folk, folkWorks.filter(hasFamily).slice(0, 1000)],
    [
      "pop melodies and lead sheets",
      [...pop.slice(0, 50).map(melodyAlone), ...sheets.slice(0, 50)],
      folkWorks,
    ],
    ["folk tunes", folk.slice(0, 100), folkWorks],
  ];
  return searches.map(([name, queries, works]) => ({
    work: `Unrelated queries with a \`strong\` hit: ${queries.length} ${name} against ${works.length} ${works[0] === pop[0] ? "pop" : "folk"} works`,
    measured: percent(
      chances(queries, works).map((all) => all.some((chance) => chance * works.length <= STRONG)),
    ),
  }));
};
