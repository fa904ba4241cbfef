import { mean } from "../../src/base/arithmetic.ts";
import { pop909 } from "../support/data.ts";
import { disputesOf } from "../support/pairs.ts";
import type { Section } from "../support/section.ts";
import { labelled } from "./melodies.ts";
import { forEachMethod, isFirst, searchOf } from "./ranking.ts";

async function casesOf(data: string, set: "mcic" | "bmmdet") {
  const cases = disputesOf(data, set);
  return {
    earlier: await labelled(cases.map(({ earlier }) => earlier)),
    later: await labelled(cases.map(({ later }) => later)),
    verdicts: cases.map(({ verdict }) => verdict),
  };
}

const disputes: Section = async (data) => {
  const mcic = await casesOf(data, "mcic");
  const bmmdet = await casesOf(data, "bmmdet");
  const pop = await labelled(pop909(data).all);
  const count = mcic.later.length;
  const rows = [
    { work: `MCIC: the earlier song first of ${count}` },
    { work: `MCIC, with POP909's ${pop.length} songs added to the pool` },
    { work: "MCIC: AUC between infringed and denied cases" },
    {
      work: `BMM-Det's ${bmmdet.later.length} cases: the earlier song first among theirs and MCIC's`,
    },
  ];
  return forEachMethod(rows, async (method) => {
    const search = await searchOf(method, [...mcic.earlier, ...pop]);
    const results = await Promise.all(mcic.later.map(search));
    const scores = (verdict: string) =>
      results.flatMap((found, i) => (mcic.verdicts[i] === verdict ? found[i]!.score : []));
    const wins = scores("infringed").flatMap((a) =>
      scores("denied").map((b) => (1 + Math.sign(a - b)) / 2),
    );
    const further = await Promise.all(
      bmmdet.later.map(await searchOf(method, [...bmmdet.earlier, ...mcic.earlier])),
    );
    return [
      String(results.filter((found, i) => isFirst(found.slice(0, count), i)).length),
      String(results.filter(isFirst).length),
      mean(wins).toFixed(2),
      String(further.filter(isFirst).length),
    ];
  });
};
export default disputes;
