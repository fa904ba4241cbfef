import { seededRandom, shuffled } from "../../src/base/random.ts";
import type { WorkSpan } from "../../src/match/explain/passage.ts";
import { levelOf } from "../../src/match/score/significance.ts";
import { percent } from "../support/figures.ts";
import type { Section } from "../support/section.ts";
import { melodiesOf } from "./melodies.ts";
import { type Disguise, plant } from "./plant.ts";
import { forEachMethod, isFirst, searchOf } from "./ranking.ts";

const POOL = 300;
const TRIALS = 200;

const DISGUISES: [name: string, Disguise][] = [
  ["8 bars, a quarter of the notes varied", { bars: 8, varied: 0.25, slowed: 0.25 }],
  ["4 bars, a quarter of the notes varied", { bars: 4, varied: 0.25, slowed: 0.25 }],
  ["4 bars, unchanged but for the key", { bars: 4, varied: 0, slowed: 0 }],
  ["8 bars, major turned to minor", { bars: 8, varied: 0, slowed: 0, minor: true }],
];

const near = (spans: readonly WorkSpan[], [first, last]: readonly [number, number]) =>
  spans.some(
    ({ fromBar, toBar }) => Math.abs(fromBar! - first) <= 1 && Math.abs(toBar! - last) <= 1,
  );

// Sources and hosts are held-out songs, and no host is in the pool; fitted songs only fill it up.
const planted: Section = async (data) => {
  const random = seededRandom(12);
  const unseen = shuffled(await melodiesOf(data, "pop909", "measure"), random);
  const [hosts, sources] = [unseen.slice(0, 60), unseen.slice(60)];
  const pool = [...sources, ...shuffled(await melodiesOf(data, "pop909", "fit"), random)].slice(
    0,
    POOL,
  );
  const trials = DISGUISES.map(([, disguise]) =>
    Array.from({ length: TRIALS }, (_, n) => n).flatMap((n) => {
      const right = n % sources.length;
      const made = plant(sources[right]!, hosts[n % hosts.length]!, disguise, random);
      return made ? { ...made, right } : [];
    }),
  );
  const rows = DISGUISES.flatMap(([name]) =>
    [`the source first of ${POOL}`, "`strong`", "both ends within a bar, in both songs"].map(
      (what) => ({
        work: `Planted: ${name}: ${what}`,
      }),
    ),
  );
  return forEachMethod(rows, async (method) => {
    const search = await searchOf(method, pool);
    const figures: string[] = [];
    for (const made of trials) {
      const [first, strong, placed] = [[], [], []] as [boolean[], boolean[], boolean[]];
      for (const { song, right, bars, sourceBars } of made) {
        const found = await search(song);
        first.push(isFirst(found, right));
        strong.push(levelOf(found[right]!.chance * POOL) === "strong");
        if (method.name !== "reprise") continue;
        const [best] = (await method.explain(song, pool[right]!, { always: true })).passages;
        placed.push(
          !!best &&
            near([best.query], bars) &&
            near([best.source, ...best.source.repeats], sourceBars),
        );
      }
      figures.push(percent(first), percent(strong), placed.length ? percent(placed) : "");
    }
    return figures;
  });
};
export default planted;
