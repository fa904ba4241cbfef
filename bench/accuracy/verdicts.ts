// How well each figure of a comparison tells the disputes that courts found infringed from the others.
import { mean } from "../../src/base/arithmetic.ts";
import { compare } from "../../src/commands/compare.ts";
import type { Comparison } from "../../src/match/compare.ts";
import { disputesOf } from "../support/pairs.ts";
import type { Section } from "../support/section.ts";

const FIGURES: Record<string, (result: Comparison) => number> = {
  "`score`": ({ score }) => score,
  "`identity` of the two excerpts": ({ identity }) => identity!,
  "`identity` of the leading passage": ({ passages }) => passages[0]?.identity ?? 0,
  "`share` of the later song": ({ share }) => share.query,
  "`share` of the earlier song": ({ share }) => share.source,
};
const ALL = [0, 10_000] as const;

const section: Section = async (data) => {
  const results = { infringed: [] as Comparison[], denied: [] as Comparison[] };
  for (const { earlier, later, verdict } of disputesOf(data, "mcic")) {
    if (verdict === "infringed" || verdict === "denied")
      results[verdict].push(
        await compare(later, earlier, { bars: ALL, sourceBars: ALL, threads: 1 }),
      );
  }
  const { infringed, denied } = results;
  return Object.entries(FIGURES).map(([name, of]) => ({
    work: `AUC of ${name}, between ${infringed.length} infringed and ${denied.length} denied cases`,
    measured: mean(
      infringed.flatMap((a) => denied.map((b) => (1 + Math.sign(of(a) - of(b))) / 2)),
    ).toFixed(2),
  }));
};
export default section;
