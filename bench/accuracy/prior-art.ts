// Whether prior art lists the works that hold a phrase, and whose they are, among 18,109 folk tunes.
import { basename, join } from "node:path";
import { median } from "../../src/base/arithmetic.ts";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import { compare } from "../../src/commands/compare.ts";
import { find } from "../../src/commands/find/index.ts";
import { built, cpuSeconds } from "../support/catalogues.ts";
import { filesIn } from "../support/data.ts";
import type { Section } from "../support/section.ts";
import { folkFiles } from "./melodies.ts";

const TUNES = 20;
const OPENING = [1, 8] as const;

const section: Section = async (data) => {
  const { path: catalogue } = built("folk", [join(data, "mtc-fs-inst/krn")]);
  const { familyOf } = folkFiles(data);
  const rootOf = (path: string) => familyOf(path).split("_")[0];
  const annotated = filesIn(join(data, "mtc-ann/midi"), /\.mid$/);
  const tally = { exact: 0, listed: 0, holders: 0, related: 0 };
  const seconds: number[] = [];
  for (const midi of shuffled(annotated, seededRandom(1)).slice(0, TUNES)) {
    const tune = join(data, "mtc-fs-inst/krn", basename(midi).replace(/mid$/, "krn"));
    const options = { bars: OPENING, sourceBars: OPENING, priorArt: [catalogue], threads: 1 };
    let result: Awaited<ReturnType<typeof compare>> | undefined;
    seconds.push(await cpuSeconds(async () => (result = await compare(tune, tune, options))));
    for (const { isPhrase, isCommon, holders, query } of result!.priorArtSearch!.stretches) {
      if (!isPhrase) {
        tally.holders += holders.length;
        tally.related += holders.filter(({ work }) => rootOf(work) === rootOf(tune)).length;
      }
      if (!isPhrase || isCommon) continue;
      const time = [query.fromSeconds!, query.toSeconds!] as const;
      const { hits } = await find(tune, { in: [catalogue], time, rhythm: true, threads: 1 });
      const exact = hits.filter(({ work }) => basename(work) !== basename(tune));
      tally.exact += exact.length;
      tally.listed += exact.filter(({ work }) => holders.some((each) => each.work === work)).length;
    }
  }
  return [
    {
      work: `Works with a phrase of ${TUNES} tunes note for note, by \`find --rhythm\`: listed`,
      measured: `${tally.listed} of ${tally.exact}`,
    },
    {
      work: "Works listed for a whole passage: of the tune's own family",
      measured: `${tally.related} of ${tally.holders}`,
    },
    { work: "Median CPU time", measured: `${median(seconds)!.toFixed(1)} s` },
  ];
};
export default section;
