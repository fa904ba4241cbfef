/**
 * Fits the tail of chance scores for each kind of pair with a recording, on the clips that are not
 * measured on. Run after any change to the hearing or the alignment:
 * tsx bench/fit/recordings-chance.ts DATA_FOLDER [KIND... | unswept]
 */
import { writeFileSync } from "node:fs";
import { mean } from "../../src/base/arithmetic.ts";
import table from "../../src/match/recording/chance.table.json" with { type: "json" };
import {
  type PairTraits,
  type ParetoTail,
  pairTraitsOf,
  similarityOf,
  surpriseOf,
} from "../../src/match/recording/chance.ts";
import { scoreIn } from "../../src/match/recording/method.ts";
import { sweptScore } from "../../src/match/recording/rough.ts";
import {
  directionsOf,
  type PairedWork,
  type PairKind,
  sideOf,
} from "../../src/match/recording/side.ts";
import {
  type Clip,
  excerptOf,
  hums,
  medleyOf,
  mixes,
  otherMixes,
  pool,
  relationsIn,
  wholeSongs,
} from "../support/recordings.ts";

/** The likelihood is that of each query's highest scores, and of there being no more above the next. */
const HIGHEST = { written: 12, heard: 5 };
/** A few thousand pairs cannot show a tail to be lighter than this. */
const LEAST_SHAPE = 0.005;
const LEAST_SCALE = 0.2;
const START: ParetoTail = { usual: 0.5, high: 1, shift: -4, scale: 0.4, growth: 0.1, shape: 0.03 };

interface Tried {
  readonly score: number;
  readonly odds: PairTraits;
}

interface Query {
  readonly tried: Tried[];
  /** Those that the sweep ranked too low to try. */
  readonly others: PairTraits[];
}

const [data, ...kinds] = process.argv.slice(2) as [string, ...(PairKind | "unswept")[]];
const works = await pool(data);
const isRelated = relationsIn(works);
const written = works.map(({ id, song }) => ({ id, side: sideOf(song) }));
const fitted = (clips: Clip[], texture: string) =>
  clips.filter(({ split, song }) => split === "fit" && song.piece.recording!.texture === texture);

const voices = [
  ...fitted(await hums(data, "qbsh"), "voice").filter((_, i) => i % 3 === 0),
  ...fitted(await hums(data, "pop"), "voice"),
];
/** Hums one after another stand for a longer voice, and their first seconds for a shorter. */
const long = [2, 2, 3, 3, 4, 4, 6, 6, 10, 16]
  .map((count, i) => medleyOf(voices.slice(9 * i, 9 * i + count)))
  .concat(voices.filter((_, i) => i % 8 === 0).map((clip) => excerptOf(clip, 0, 4)));

async function bandsOf() {
  const real = fitted([...(await mixes(data)), ...(await otherMixes(data))], "mix");
  const synthesised = fitted(
    [...(await wholeSongs(data, "rwc")), ...(await wholeSongs(data, "cocopops"))],
    "mix",
  );
  const cut = synthesised.map((clip, i) =>
    i % 3 ? excerptOf(clip, 40, i % 3 > 1 ? 50 : 18) : clip,
  );
  return { real, bands: [...real, ...cut] };
}

const needsMixes = !kinds.length || kinds.some((kind) => /mix/i.test(kind));
const { real, bands } = needsMixes ? await bandsOf() : { real: [], bands: [] };

function tried(query: PairedWork, source: PairedWork): Tried {
  const { directions } = directionsOf(query, source);
  const scores = directions.map((direction) => scoreIn(direction));
  return { score: mean(scores), odds: pairTraitsOf(directions) };
}

function againstScores(clip: Clip): Query {
  const query = sideOf(clip.song);
  const ranked = written
    .map((work) => ({ ...work, swept: sweptScore(query, work.side) }))
    .sort((a, b) => b.swept - a.swept);
  const size = clip.song.piece.recording!.seconds > 100 ? 80 : 200;
  const first = ranked.slice(0, size).filter(({ id }) => !isRelated(clip, id));
  return {
    tried: first.map(({ side }) => tried(query, side)),
    others: ranked
      .slice(size)
      .map(({ side }) => pairTraitsOf(directionsOf(query, side).directions)),
  };
}

/** Clips of ADC2004 whose names differ only in a number may be of one song. */
const songOf = ({ name, targets }: Clip) => targets[0] ?? name.replace(/\d+$/, "");

function againstRecordings(queries: Clip[], sources: Clip[]): Query[] {
  const sides = sources.map(({ song }) => sideOf(song));
  return queries.map((clip) => {
    const query = sideOf(clip.song);
    const unrelated = sides.filter(
      (_, i) => songOf(sources[i]!) !== songOf(clip) && !isRelated(clip, songOf(sources[i]!)),
    );
    return {
      tried: unrelated.filter(({ tune }) => tune.pitch.length).map((side) => tried(query, side)),
      others: [],
    };
  });
}

/** The score at which a pair has a surprise. */
function scoreAt(tail: ParetoTail, surprise: number, odds: PairTraits): number {
  let [low, high] = [-50, 500];
  while (high - low > 1e-3) {
    if (surpriseOf(tail, (low + high) / 2, odds) < surprise) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return low;
}

/** One in so many of the works that were not tried stands for the rest. */
const THINNED = 20;

function refit(start: ParetoTail, queries: readonly Query[], highest: number): ParetoTail {
  const above: Tried[] = [];
  const below: (Tried & { count: number })[] = [];
  for (const { tried, others } of queries) {
    const ranked = tried
      .map((pair) => ({ ...pair, surprise: surpriseOf(start, pair.score, pair.odds) }))
      .sort((a, b) => b.surprise - a.surprise);
    if (ranked.length <= highest) continue;
    const limit = (odds: PairTraits, count: number) => ({
      odds,
      count,
      score: scoreAt(start, ranked[highest]!.surprise, odds),
    });
    above.push(...ranked.slice(0, highest));
    below.push(
      ...ranked.slice(highest).flatMap(({ odds }, i) => (i % 4 ? [] : limit(odds, 4))),
      ...others.flatMap((odds, i) => (i % THINNED ? [] : limit(odds, THINNED))),
    );
  }
  const likelihood = (tail: ParetoTail) => {
    const { usual, high, growth, shape, scale } = tail;
    if (Math.min(usual, high, growth, shape - LEAST_SHAPE, scale - LEAST_SCALE) < 0)
      return -Infinity;
    const chance = (score: number, odds: PairTraits) =>
      1 / (1 + Math.exp(surpriseOf(tail, score, odds)));
    let sum = 0;
    for (const { score, odds } of above)
      sum += Math.log(chance(score, odds) - chance(score + 0.01, odds));
    for (const { score, odds, count } of below) sum += count * Math.log1p(-chance(score, odds));
    return sum;
  };
  return maximise(start, likelihood);
}

/** By Nelder and Mead's simplex. */
function maximise(start: ParetoTail, value: (tail: ParetoTail) => number): ParetoTail {
  const names = Object.keys(start) as (keyof ParetoTail)[];
  const vertex = (of: (name: keyof ParetoTail) => number) => {
    const tail = Object.fromEntries(names.map((name) => [name, of(name)])) as ParetoTail;
    return { tail, value: value(tail) || -Infinity };
  };
  let simplex = [undefined, ...names].map((moved) =>
    vertex((name) => start[name] + (name === moved ? 0.2 * Math.abs(start[name]) + 0.03 : 0)),
  );
  for (let step = 0; step < 600; step++) {
    simplex.sort((a, b) => b.value - a.value);
    const [best, worst, rest] = [simplex[0]!, simplex.at(-1)!, simplex.slice(0, -1)];
    const along = (by: number) =>
      vertex((name) => (1 + by) * mean(rest.map(({ tail }) => tail[name])) - by * worst.tail[name]);
    const mirrored = along(1);
    const other =
      mirrored.value > best.value
        ? along(2)
        : mirrored.value > rest.at(-1)!.value
          ? mirrored
          : along(-0.5);
    const next = other.value > mirrored.value ? other : mirrored;
    simplex =
      next.value > worst.value
        ? [...rest, next]
        : simplex.map(({ tail }) => vertex((name) => (tail[name] + best.tail[name]) / 2));
  }
  return simplex[0]!.tail;
}

const QUERIES: Record<PairKind, () => Query[]> = {
  voice: () => [...voices, ...long].map(againstScores),
  mix: () =>
    [...bands, ...real.map((clip) => excerptOf(clip, 0, 9))]
      .filter(({ song }) => song.melody.tuneful)
      .map(againstScores),
  voices: () => againstRecordings(voices, voices),
  mixes: () => againstRecordings(bands, bands),
  voiceInMix: () => againstRecordings(voices, bands),
};

/** Of pairs that no sweep has chosen, half of them of the hum's own style, at most these shares are to have these chances. */
const UNSWEPT_SHARES = [0.1, 0.01];

function fitUnswept(): void {
  const [ownStyle, others] = [true, false].map((is) =>
    written.filter(({ id }) => id.startsWith("audio/hums") === is),
  );
  const pairs = voices.slice(0, 50).flatMap((clip, k) => {
    const query = sideOf(clip.song);
    const some = [ownStyle!, others!].flatMap((all) =>
      all.filter((_, i) => (i + k) % Math.ceil(all.length / 17) === 0),
    );
    return some
      .filter(({ id }) => !clip.targets.includes(id))
      .map(({ side }) => {
        const { directions } = directionsOf(query, side);
        return { directions, scores: [tried(query, side).score] };
      });
  });
  const shareAt = (most: number) =>
    mean(
      pairs.map(
        ({ directions, scores }) => similarityOf("voice", directions, scores).chance <= most,
      ),
    );
  for (
    table.unswept = 0;
    UNSWEPT_SHARES.some((share) => shareAt(share) > share) && table.unswept < 4;
  )
    table.unswept = Math.round(10 * table.unswept + 1) / 10;
  console.log(
    `unswept: ${table.unswept} nats, from ${pairs.length} pairs`,
    UNSWEPT_SHARES.map(shareAt),
  );
}

for (const kind of kinds.length ? kinds : (Object.keys(table) as typeof kinds)) {
  if (kind === "unswept") {
    fitUnswept();
    continue;
  }
  const queries = QUERIES[kind]();
  const highest = kind === "voice" || kind === "mix" ? HIGHEST.written : HIGHEST.heard;
  let tail = START;
  for (let round = 0; round < 3; round++) tail = refit(tail, queries, highest);
  table[kind] = JSON.parse(
    JSON.stringify(tail, (_, value) => (typeof value === "number" ? +value.toFixed(4) : value)),
  );
  const pairs = queries.reduce((sum, { tried, others }) => sum + tried.length + others.length, 0);
  const surprises = queries.flatMap(({ tried }) =>
    tried.map(({ score, odds }) => surpriseOf(tail, score, odds)),
  );
  const counts = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6].map(
    (chance) =>
      `${chance}: ${surprises.filter((each) => each > -Math.log(chance)).length} for ${(chance * pairs).toFixed(1)}`,
  );
  console.log(
    kind,
    table[kind],
    `\nPairs below each chance, and as many as expected: ${counts.join("; ")}`,
  );
}
writeFileSync("src/match/recording/chance.table.json", `${JSON.stringify(table)}\n`);
