// Which works are versions of one song.
import type { RunOptions } from "../../base/run.ts";
import { relationOf } from "../../match/same-song/relation.ts";
import type { Sketch } from "../../match/same-song/sketch.ts";
import { runJobs } from "../../threads/pool.ts";
import { candidatesOf } from "./candidates.ts";
import { groupsOf, type Link } from "./groups.ts";
import { alignPair, type Fingerprint } from "./tasks.ts";

const linksAmong = (sketches: readonly Sketch[]): Link[] =>
  candidatesOf(sketches).flatMap((others, work) =>
    others.map((other): Link => [work, other, relationOf(sketches[work]!, sketches[other]!)]),
  );

/** For each sketch, a number that the versions of its song share. They count from 0, as they come. */
export function songNumbers(sketches: readonly Sketch[]): number[] {
  const numbers = sketches.map(() => 0);
  for (const [song, group] of groupsOf(sketches, linksAmong(sketches)).entries())
    for (const work of group) numbers[work] = song;
  return numbers;
}

async function linksBySound(works: readonly Fingerprint[], options: RunOptions): Promise<Link[]> {
  const heard = [...works.keys()].filter((work) => works[work]!.recording);
  if (heard.length < 2) return [];
  const { copiesAmong } = await import("./recordings.ts");
  const pairs = await copiesAmong(
    heard.map((work) => works[work]!.recording!),
    options,
  );
  return pairs.map(([a, b]) => [heard[a]!, heard[b]!, "copies"]);
}

/**
 * Every work's group, by index, lone works included. Ornaments break n-grams but not an alignment,
 * so two works that have something in common are versions too if they are at the level `same`.
 */
export async function groupVersions(
  works: readonly Fingerprint[],
  options: RunOptions,
): Promise<number[][]> {
  const sketches = works.map(({ sketch }) => sketch);
  const links = linksAmong(sketches);
  const doubtful = links.filter(([, , relation]) =>
    ["related", "holds", "isHeld"].includes(relation),
  );
  const at = (job: number) => [0, 1].map((side) => works[doubtful[job]![side] as number]!.record);
  const areSame = await runJobs(
    alignPair,
    undefined,
    { length: doubtful.length, at },
    {
      ...options,
      stage: "Comparing",
    },
  );
  const joined = new Set(doubtful.filter((_, job) => areSame[job]));
  return groupsOf(sketches, [
    ...links.map((link): Link => (joined.has(link) ? [link[0], link[1], "versions"] : link)),
    ...(await linksBySound(works, options)),
  ]);
}

/** A work, with the low 32 bits of the shapes of its bars. */
export interface Shaped {
  readonly shapes: Uint32Array;
  readonly sketch: Sketch;
}

/** Past this many works a bar is common property, and the rest are counted as they come. */
const MOST_COMPARED = 2000;

/** For each wanted shape of a bar, how many songs hold it. */
export function songsHolding(
  works: readonly Shaped[],
  wanted: readonly number[],
): Map<number, number> {
  const holders = new Map(wanted.map((shape) => [shape >>> 0, new Set<Sketch>()]));
  for (const { shapes, sketch } of works)
    for (const shape of shapes) holders.get(shape)?.add(sketch);
  const count = (shape: number) => {
    const all = [...holders.get(shape >>> 0)!];
    return new Set(songNumbers(all.splice(0, MOST_COMPARED))).size + all.length;
  };
  return new Map([...new Set(wanted)].map((shape) => [shape, count(shape)]));
}
