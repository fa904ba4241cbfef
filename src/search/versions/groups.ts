// From related pairs to groups, without joining different songs through a medley of them.
import { type Relation, relationOf } from "../../match/same-song/relation.ts";
import type { Sketch } from "../../match/same-song/sketch.ts";

export type Link = readonly [a: number, b: number, relation: Relation];

/** Disjoint sets of the numbers from 0. */
export class Partition {
  readonly #parents: Uint32Array;

  constructor(size: number) {
    this.#parents = new Uint32Array(size).map((_, i) => i);
  }

  rootOf(item: number): number {
    const parents = this.#parents;
    for (; parents[item] !== item; item = parents[item]!) parents[item] = parents[parents[item]!]!;
    return item;
  }

  join(a: number, b: number): void {
    this.#parents[this.rootOf(a)] = this.rootOf(b);
  }
}

/** Of the works that one holds, so many are compared with each other. */
const MOST_PARTS = 6;

/** The works that hold the tunes of two others which have nothing to do with each other. */
function medleysAmong(sketches: readonly Sketch[], links: readonly Link[]): Set<number> {
  const held = new Map<number, Set<number>>();
  const hold = (whole: number, part: number) =>
    held.set(whole, (held.get(whole) ?? new Set()).add(part));
  for (const [a, b, relation] of links.filter(([a, b]) => a !== b)) {
    if (relation === "holds" || relation === "versions") hold(a, b);
    if (relation === "isHeld" || relation === "versions") hold(b, a);
  }
  const isMedley = (parts: Set<number>) =>
    [...parts]
      .slice(0, MOST_PARTS)
      .some((a, i, all) =>
        all.slice(0, i).some((b) => relationOf(sketches[a]!, sketches[b]!) === "none"),
      );
  return new Set([...held].flatMap(([work, parts]) => (isMedley(parts) ? work : [])));
}

/** Every work's group, lone works included, in the order of their first members. */
export function groupsOf(sketches: readonly Sketch[], links: readonly Link[]): number[][] {
  const works = sketches.length;
  const sets = new Partition(works);
  for (const [a, b, relation] of links) if (relation === "copies") sets.join(a, b);
  // From here on, copies count as one.
  const joined = links.map(([a, b, relation]): Link => [sets.rootOf(a), sets.rootOf(b), relation]);
  const medleys = medleysAmong(sketches, joined);
  for (const [a, b, relation] of joined) {
    if (relation === "versions" && !medleys.has(a) && !medleys.has(b)) sets.join(a, b);
  }

  const groups = new Map<number, number[]>();
  for (let work = 0; work < works; work++) {
    const root = sets.rootOf(work);
    if (!groups.get(root)?.push(work)) groups.set(root, [work]);
  }
  return [...groups.values()];
}
