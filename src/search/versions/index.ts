// Which works are versions of one song.
import type { RunOptions } from "../../base/run.ts";
import { relationOf } from "../../match/same-song/relation.ts";
import type { Sketch } from "../../match/same-song/sketch.ts";
import { runJobs } from "../../threads/pool.ts";
import { candidatesOf } from "./candidates.ts";
import { groupsOf, type Link } from "./groups.ts";
import { type Fingerprint, relatePair } from "./tasks.ts";

const linksAmong = (sketches: readonly Sketch[]): Link[] =>
  candidatesOf(sketches).flatMap((others, work) =>
    others.map((other): Link => [work, other, relationOf(sketches[work]!, sketches[other]!)]),
  );

const unrelatedIn = (sketches: readonly Sketch[]) => (a: number, b: number) =>
  relationOf(sketches[a]!, sketches[b]!) === "none";

/** For each sketch, a number that the versions of its song share, as far as sketches show. They count from 0. */
export function songNumbers(sketches: readonly Sketch[]): number[] {
  const numbers = sketches.map(() => 0);
  const groups = groupsOf(sketches.length, linksAmong(sketches), unrelatedIn(sketches));
  for (const [song, group] of groups.entries()) for (const work of group) numbers[work] = song;
  return numbers;
}

/** Every work's group, by index, lone works included. */
export async function groupVersions(
  works: readonly Fingerprint[],
  options: RunOptions,
): Promise<number[][]> {
  const sketches = works.map(({ sketch }) => sketch);
  const links = linksAmong(sketches);
  const open = links.filter(([, , relation]) => relation !== "copies");
  const pairOf = ([a, b, relation]: Link) =>
    [works[a]!.record, works[b]!.record, relation] as const;
  const jobs = { length: open.length, at: (job: number) => pairOf(open[job]!) };
  const closer = await runJobs(relatePair, undefined, jobs, { ...options, stage: "Comparing" });
  const heard = works.some(({ indexed }) => indexed)
    ? await (await import("./recordings.ts")).linksOfRecordings(works, options)
    : [];
  const relate = await relatePair();
  return groupsOf(
    works.length,
    [
      ...links.filter(([, , relation]) => relation === "copies"),
      ...open.map(([a, b], job): Link => [a, b, closer[job]!]),
      ...heard,
    ],
    (a, b) => unrelatedIn(sketches)(a, b) && relate(pairOf([a, b, "none"])) === "none",
  );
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
