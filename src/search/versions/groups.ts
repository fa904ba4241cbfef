// From related pairs to groups, without joining different songs through a medley of them.
import type { Relation } from "../../match/same-song/relation.ts";

export type Link = readonly [a: number, b: number, relation: Relation];

type AreUnrelated = (a: number, b: number) => boolean;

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
function medleysAmong(links: readonly Link[], areUnrelated: AreUnrelated): Set<number> {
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
      .some((a, i, all) => all.slice(0, i).some((b) => areUnrelated(a, b)));
  return new Set([...held].flatMap(([work, parts]) => (isMedley(parts) ? work : [])));
}

/** Every work's group, lone works included, in the order of their first members. */
export function groupsOf(
  works: number,
  links: readonly Link[],
  areUnrelated: AreUnrelated,
): number[][] {
  const sets = new Partition(works);
  for (const [a, b, relation] of links) if (relation === "copies") sets.join(a, b);
  // From here on, copies count as one.
  const joined = links.map(([a, b, relation]): Link => [sets.rootOf(a), sets.rootOf(b), relation]);
  const medleys = medleysAmong(joined, areUnrelated);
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
