// The one splitter. It deals whole groups of versions, so that no song stands on two sides.
import { seededRandom, shuffled } from "../../base/random.ts";

/** What the lists of a split are called. With two sides there is no "valid". */
export const SIDES = ["train", "valid", "test"] as const;
/** It lies beside the lists of a table's split. */
export const ROWS_FILE = "rows.json";

interface Dealing<Work> {
  /** The proportions of the sides, training first. */
  readonly shares: readonly number[];
  readonly seed?: number;
  /** The side that a work has by a rule of the caller's. Its group takes the earliest of its works'. */
  readonly sideOf?: (work: Work) => number;
}

/**
 * The works of each side. Without `sideOf`, the largest groups go first, each to a side drawn by the
 * room that it has left. A side with a share stays empty only if training has no group to spare.
 */
export function dealGroups<Work>(
  groups: readonly Work[][],
  { shares, seed = 1, sideOf }: Dealing<Work>,
): Work[][] {
  const random = seededRandom(seed);
  const total = groups.reduce((sum, { length }) => sum + length, 0);
  const whole = shares.reduce((sum, share) => sum + share);
  const sides = shares.map((share) => ({ room: (total * share) / whole, groups: [] as Work[][] }));
  function drawnFor({ length }: Work[]) {
    const open = sides.filter(({ room }) => room >= length);
    let side = sides.reduce((a, b) => (b.room > a.room ? b : a));
    let drawn = random() * open.reduce((sum, { room }) => sum + room, 0);
    for (const each of open) {
      if (drawn >= 0) side = each;
      drawn -= each.room;
    }
    return side;
  }
  const order = sideOf ? groups : shuffled(groups, random).sort((a, b) => b.length - a.length);
  for (const group of order) {
    const side = sideOf ? sides[Math.min(...group.map(sideOf))]! : drawnFor(group);
    side.room -= group.length;
    side.groups.push(group);
  }
  const training = sides[0]!.groups;
  for (const [i, { groups }] of sides.entries())
    if (shares[i] && !groups.length && training.length > 1) groups.push(training.pop()!);
  return sides.map(({ groups }) => groups.flat());
}
