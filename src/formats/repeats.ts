// The order in which a score's repeat signs and endings have it played.
import type { Quarters } from "../music/notes.ts";
import type { Stretch } from "../music/piece.ts";

/** Of signs at one barline, each is met before those after it. "close" is a double bar, or an ending's end. */
const KINDS = ["end", "close", "start", "ending"] as const;

export interface RepeatSign {
  readonly time: Quarters;
  readonly kind: (typeof KINDS)[number];
  /** The passes that an ending is for. */
  readonly passes?: readonly number[];
}

const MOST_PASSES = 8;
/** A score with more signs is left in its written order. */
const MOST_SIGNS = 2000;

/** "1", "1,3" or "1-3". */
export const passesIn = (text: string): number[] =>
  [...text.slice(0, 40).matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, from, to = from]) =>
    Array.from({ length: MOST_PASSES }, (_, i) => i + 1).filter(
      (pass) => pass >= Number(from) && pass <= Number(to),
    ),
  );

/** Nothing where the score is played straight through. */
export function playedOrder(all: readonly RepeatSign[], end: Quarters): Stretch[] | undefined {
  if (!all.some(({ kind }) => kind === "end")) return undefined;
  // Every part may have its own copy of a sign.
  const signs = all
    .toSorted((a, b) => a.time - b.time || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
    .filter(({ time, kind }, i, each) => time !== each[i - 1]?.time || kind !== each[i - 1]!.kind);
  if (signs.length > MOST_SIGNS) return undefined;
  /** The next ending for a pass, in the same repeat. */
  const endingFor = (pass: number, after: number): number => {
    for (let i = after + 1; i < signs.length && signs[i]!.kind !== "start"; i++) {
      if (signs[i]!.passes?.includes(pass)) return i;
      if (signs[i]!.passes?.includes(1)) break;
    }
    return -1;
  };
  const played: Stretch[] = [];
  let from = 0;
  const jump = (at: Quarters, to: Quarters) => {
    if (at > from) played.push([from, at]);
    from = to;
  };
  let start = -1;
  let pass = 1;
  let ending: RepeatSign | undefined;
  for (let i = 0; i < signs.length && played.length < MOST_SIGNS; i++) {
    const { time, kind, passes } = signs[i]!;
    const goesOn = ending
      ? ending.passes!.includes(pass + 1) || endingFor(pass + 1, i) >= 0 || pass === 1
      : pass === 1;
    if (kind === "ending") {
      const next = passes!.includes(pass) ? -1 : endingFor(pass, i);
      if (next >= 0) jump(time, signs[next]!.time);
      i = Math.max(i, next);
      ending = signs[i];
    } else if (kind === "end" && goesOn) {
      jump(time, signs[start]?.time ?? 0);
      [i, pass, ending] = [start, pass + 1, undefined];
    } else if (kind !== "close" || (ending && !goesOn)) [start, pass, ending] = [i, 1, undefined];
  }
  jump(end, end);
  return played.length > 1 ? played : undefined;
}
