// Notes copied as they stand. A work is judged when it has several of the query's seeds in a row, or
// most of them anywhere; and a passage counts for less the more works hold it.
import { copySeedsOf } from "../../catalogue/note-seeds.ts";
import { expectOfCopy } from "../../match/notes/chance.ts";
import type { Layered } from "../../match/notes/copies.ts";
import { type Copied, noteForNote } from "../../match/notes/method.ts";
import { ascending, type Sampled, type Seeking, type Strategy, stageOf } from "../strategy.ts";

/** The most postings that a query follows. Its commonest seeds are left out. */
const POSTINGS_A_QUERY = 60_000;
/** Seeds are in a row when their diagonals lie in one band of 2 to this power notes. */
const BAND_BITS = 5;
/** A work needs so many in a row, or this share of them all. */
const LEAST = { inRow: 6, share: 0.5 };
/** So many works are judged for a start, and so many once one has a copy, since they may hold it too. */
const JUDGED = { first: 4, most: 100 };
/** A work holds a passage when it has this share of its evidence, in the same place. */
const HOLDING_SHARE = 0.6;
const PAIR_MS = 0.6;

const full = stageOf(noteForNote);

const tally = new Int32Array(2 ** (16 - BAND_BITS));

function mostInOne(bands: readonly number[]): number {
  let most = 0;
  for (const band of bands) most = Math.max(most, ++tally[band]!);
  for (const band of bands) tally[band] = 0;
  return most;
}

/** The most promising first. Rare seeds count most, so that no stock figure hides a copy. */
export function candidatesFor({
  query,
  index,
  own,
}: Pick<Seeking, "query" | "index" | "own">): number[] {
  const { hashes, places } = copySeedsOf((full.ofQuery(query) as Layered).layers);
  const seeds = index.rarestOf(hashes, POSTINGS_A_QUERY);
  const works = new Map<number, { rarity: number; bands: number[] }>();
  for (const held of seeds) {
    const [own, rarity] = [places[held.seed]!, 1 / Math.sqrt(held.holders)];
    index.eachHolder(held, (work, place) => {
      const votes = works.get(work) ?? works.set(work, { rarity: 0, bands: [] }).get(work)!;
      votes.rarity += rarity;
      votes.bands.push(((place - own) & 0xffff) >> BAND_BITS);
    });
  }
  const leastSeeds = Math.max(LEAST.share * hashes.length, 2);
  const candidates: { work: number; score: number }[] = [];
  works.forEach(({ rarity, bands }, work) => {
    if (bands.length < Math.min(LEAST.inRow, leastSeeds) || own.has(work)) return;
    const inRow = mostInOne(bands);
    if (inRow >= LEAST.inRow || bands.length >= leastSeeds)
      candidates.push({ work, score: (inRow * rarity) / bands.length });
  });
  return candidates.sort((a, b) => b.score - a.score).map(({ work }) => work);
}

export const sampledOf = ({ copy }: Copied): Sampled => ({
  order: -copy!.evidence,
  values: copy!.query,
});

/** How many of the works that were judged hold a passage, up to `JUDGED.most`. */
export function holdersOf({ copy }: Pick<Copied, "copy">, sample: readonly Sampled[]): number {
  const [from, to] = copy!.query;
  const holders = sample.filter(
    ({ order, values: [start, end] }) =>
      -order >= HOLDING_SHARE * copy!.evidence && start! <= to && end! >= from,
  );
  return Math.min(Math.max(holders.length, 1), JUDGED.most);
}

export const strategy: Strategy = {
  stages: { full },

  *rounds(seeking) {
    const candidates = candidatesFor(seeking);
    const sample: Sampled[] = [];
    let copies = 0;
    const take = (work: number, scored: Copied) => {
      if (scored.copy) sample.push(sampledOf(scored));
      if (!scored.score) return;
      seeking.keep(work, scored);
      copies++;
    };
    for (const count of [JUDGED.first, Math.max(JUDGED.most, 2 * seeking.top)]) {
      const works = ascending(candidates.splice(0, count));
      yield { stage: "full", works, ms: PAIR_MS * works.length, take };
      if (!copies) break;
    }
    return sample;
  },

  expectAmong: (_, searched, sample) => (scored: Copied) =>
    expectOfCopy(scored.chance, searched, holdersOf(scored, sample)),
};
