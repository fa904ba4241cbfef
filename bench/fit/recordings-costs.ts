/**
 * Fits the exact alignment's costs for the rank of the true work, on the clips that are not measured on.
 * It goes on from the table's values. Run before recordings-chance.ts:
 * tsx bench/fit/recordings-costs.ts DATA_FOLDER voice|mix
 */
import { writeFileSync } from "node:fs";
import { logSum, mean } from "../../src/base/arithmetic.ts";
import { pick, seededRandom } from "../../src/base/random.ts";
import { bestAttempt } from "../../src/match/recording/attempts.ts";
import { sizeOf } from "../../src/match/recording/chance.ts";
import { COSTS } from "../../src/match/recording/costs.ts";
import { evidenceOf } from "../../src/match/recording/evidence.ts";
import { follow } from "../../src/match/recording/follow.ts";
import { sweptScore } from "../../src/match/recording/rough.ts";
import { sideOf } from "../../src/match/recording/side.ts";
import { type Clip, hums, mixes, pool } from "../support/recordings.ts";
import { minimise } from "./minimise.ts";

/** So many of the sweep's best works are aligned, and the best of those kept as rivals. */
const RIVALS = { aligned: 24, kept: 4 };
/** Points of score to a nat of odds, and to a unit of a tune's size. */
const POINTS = { nat: 2, size: 1.4 };
/** A clip whose true work leads by more nats, or trails by more, teaches nothing. */
const IN_REACH = { ahead: 3.5, behind: 6 };
const [STEPS, BATCH] = [160, 16];
/** Each cost moves in proportion to itself, by about this share in a trial. */
const TRIAL = 0.08;

const [data, kind] = process.argv.slice(2) as [string, keyof typeof COSTS];
const works = (await pool(data)).map(({ id, song }) => ({ id, side: sideOf(song) }));
const clips =
  kind === "mix"
    ? await mixes(data)
    : [...(await hums(data, "qbsh")), ...(await hums(data, "pop"))];

function caseOf({ song, targets }: Clip) {
  const query = sideOf(song);
  const aligned = (some: typeof works) =>
    some
      .map(({ side: { tune } }) => {
        const [attempt, toll] = [
          bestAttempt(query.listener!, tune),
          POINTS.size * sizeOf(tune.steps),
        ];
        return { tune, attempt, toll, points: attempt.score - toll };
      })
      .sort((a, b) => b.points - a.points);
  const others = works
    .flatMap((work) =>
      targets.includes(work.id) ? [] : { ...work, by: sweptScore(query, work.side) },
    )
    .sort((a, b) => b.by - a.by);
  const [truth] = aligned(works.filter(({ id }) => targets.includes(id)));
  const rivals = aligned(others.slice(0, RIVALS.aligned)).slice(0, RIVALS.kept);
  const lead = (truth!.points - rivals[0]!.points) / POINTS.nat;
  return { recording: song.piece.recording!, tried: [truth!, ...rivals], lead };
}

const cases = clips
  .filter(({ split, song }) => split === "fit" && song.piece.recording!.texture === kind)
  .map(caseOf)
  .filter(({ lead }) => lead < IN_REACH.ahead && -lead < IN_REACH.behind);

/** The true work's share of the odds. */
function shareIn({ recording, tried }: (typeof cases)[number]): number {
  const evidence = evidenceOf(recording);
  const odds = tried.map(
    ({ tune, attempt, toll }) => (follow(evidence, tune, attempt).score - toll) / POINTS.nat,
  );
  return Math.exp(odds[0]! - odds.reduce((sum, each) => logSum(sum, each)));
}

const start = Object.entries<number>({ ...COSTS[kind] });
function apply(logs: ArrayLike<number>): void {
  const moved = start.map(([name, cost], i) => [name, +(cost * Math.exp(logs[i]!)).toPrecision(3)]);
  Object.assign(COSTS[kind], Object.fromEntries(moved));
}

const random = seededRandom(1);
const logs = new Float64Array(start.length);
const before = mean(cases.map(shareIn));
// The alignment has no gradient, so each clip tries one random direction, both ways (Spall, 1992).
minimise(logs, Array(logs.length).fill(0.025), STEPS, (slope) => {
  for (let n = 0; n < BATCH; n++) {
    const [clip, signs] = [pick(cases, random), logs.map(() => pick([-1, 1], random))];
    const [up, down] = [TRIAL, -TRIAL].map((by) => {
      apply(logs.map((log, i) => log + by * signs[i]!));
      return Math.log(0.1 + shareIn(clip));
    });
    for (const [i, sign] of signs.entries()) slope[i]! += sign * (down! - up!);
  }
});
apply(logs);
console.log(`The true work's share in ${cases.length} clips:`, before, mean(cases.map(shareIn)));
console.log(COSTS[kind]);
writeFileSync("src/match/recording/costs.table.json", `${JSON.stringify(COSTS)}\n`);
