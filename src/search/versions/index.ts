// Which works are versions of one song.
import type { RunOptions } from "../../base/run.ts";
import type { Relation } from "../../match/same-song/versions.ts";
import { streamJobs } from "../../threads/pool.ts";
import { candidatesOf } from "./candidates.ts";
import { groupsOf, type Link } from "./groups.ts";
import { type Fingerprint, relateWorks } from "./tasks.ts";

async function linksAmong(works: readonly Fingerprint[], jobs: number[][], options: RunOptions) {
  const links: Link[] = [];
  const at = (job: number) =>
    jobs[job]!.map((work) => ({ record: works[work]!.record, texture: works[work]!.texture }));
  const take = (relations: Relation[], job: number) => {
    for (const [k, relation] of relations.entries()) {
      if (relation !== "none") links.push([jobs[job]![0]!, jobs[job]![k + 1]!, relation]);
    }
  };
  await streamJobs(relateWorks, undefined, { length: jobs.length, at }, take, {
    ...options,
    stage: "Comparing",
  });
  return links;
}

/** Every work's group, by index, lone works included. */
export const groupVersions = (
  works: readonly Fingerprint[],
  options: RunOptions,
): Promise<number[][]> =>
  groupsOf(candidatesOf(works.map(({ sample }) => sample)), (lists) =>
    linksAmong(works, lists, options),
  );
