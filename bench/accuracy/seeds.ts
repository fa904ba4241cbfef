// What the seed index keeps of the exhaustive scan, against all the real sets.

import { join } from "node:path";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import type { Song } from "../../src/music/song.ts";
import type { Search } from "../../src/search/search.ts";
import { searchShards, withShards } from "../../src/search/shards.ts";
import { loadWorks, type Work } from "../../src/sources/works.ts";
import { realCatalogue } from "../support/catalogues.ts";
import { filesIn, pop909 } from "../support/data.ts";
import { disputesOf } from "../support/pairs.ts";
import type { Row, Section } from "../support/section.ts";
import { labelled } from "./melodies.ts";
import { plant } from "./plant.ts";

/** Each query costs an exhaustive scan. `SEED_QUERIES` sets how many of each kind are drawn. */
const EACH = Number(process.env.SEED_QUERIES ?? 40);
const TOP = 200;

interface Asked {
  readonly song: Song;
  readonly file: string;
  /** The work that should come first. */
  readonly source?: string;
}

async function queriesOf(data: string): Promise<Record<string, Asked[]>> {
  const random = seededRandom(77);
  const some = <T>(items: T[], count = EACH) => shuffled(items, random).slice(0, count);
  const whole = async (paths: string[]): Promise<Work[]> => loadWorks(paths, { onSkip() {} });
  const disputes = [];
  for (const { earlier, later } of some(disputesOf(data, "mcic"))) {
    const [query, source] = await whole([later, earlier]);
    disputes.push({ ...query!, source: source!.file });
  }
  const pop = await labelled(some(pop909(data).heldOut, 2 * EACH));
  const files = await whole(pop.map(({ name }) => name));
  const planted = pop.slice(0, pop.length >> 1).flatMap((source, n) => {
    const host = pop.length - 1 - n;
    const made = plant(
      source,
      pop[host]!,
      { bars: n % 2 ? 4 : 8, varied: 0.25, slowed: 0.25 },
      random,
    );
    return made ? { song: made.song, file: files[host]!.file, source: files[n]!.file } : [];
  });
  return {
    "folk tunes": await whole(some(filesIn(join(data, "mtc-fs-inst"), /\.krn$/))),
    "web MIDI files": await whole(some(filesIn(join(data, "web-midi"), /\.mid$/i), EACH >> 2)),
    "MCIC disputes": disputes,
    "planted passages of 4 or 8 bars, a quarter varied": planted,
  };
}

const seeds: Section = async (data) => {
  const { path, works } = realCatalogue(data);
  const sets = await queriesOf(data);
  const asked = Object.values(sets).flat();
  const queries = asked.map(({ song: { piece, grid, melody } }) => ({ piece, grid, melody }));
  const search: Search = { queries, files: asked.map(({ file }) => file), top: TOP };
  const [seeded, exhaustive] = await withShards([path], { threads: 1 }, async (shards) => [
    (await searchShards(shards, search)).results,
    (await searchShards(shards, { ...search, exhaustive: true })).results,
  ]);
  const rows: Row[] = [];
  const total = { kept: 0, strong: 0 };
  for (const [name, set] of Object.entries(sets)) {
    const places = set.map((query) => asked.indexOf(query));
    const strongIn = (results: typeof seeded) =>
      places.flatMap((q) => results![q]!.matches.filter(({ chance }) => chance * works <= STRONG))
        .length;
    const firstIn = (results: typeof seeded) =>
      places.filter((q) => results![q]!.matches[0]?.work.file === asked[q]!.source).length;
    const [kept, strong] = [strongIn(seeded), strongIn(exhaustive)];
    total.kept += kept;
    total.strong += strong;
    rows.push({
      work: `\`strong\` hits of ${set.length} ${name}`,
      measured: `${kept}`,
      baseline: `exhaustive ${strong}`,
    });
    if (set[0]!.source) {
      rows.push({
        work: "… the source is the first hit",
        measured: `${firstIn(seeded)}`,
        baseline: `exhaustive ${firstIn(exhaustive)}`,
      });
    }
  }
  return [
    ...rows,
    {
      work: "`strong` hits kept, in all",
      measured: `${((100 * total.kept) / total.strong).toFixed(1)}%`,
    },
  ];
};
export default seeds;
