// The order in which a score's repeat signs, endings and jumps have it played.
import type { Quarters } from "../music/notes.ts";
import type { Stretch } from "../music/piece.ts";

/** These are obeyed at the end of their bar, wherever in it they are printed. */
const AT_BAR_END = ["fine", "toCoda", "daCapo", "dalSegno"] as const;

/** Of signs at one barline, each is met before those after it. "close" is a double bar, or an ending's end. */
const KINDS = [
  ...["fine", "toCoda", "end", "daCapo", "dalSegno"],
  ...["close", "coda", "segno", "start", "ending"],
] as const;

export type SignKind = (typeof KINDS)[number];

export interface RepeatSign {
  readonly time: Quarters;
  readonly kind: SignKind;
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

const WORDS: readonly [RegExp, SignKind][] = [
  [/\bD\. ?S\b|^DS\b|\bd?al segno/i, "dalSegno"],
  [/\bD\. ?C\b|^DC\b|\bda ?capo/i, "daCapo"],
  [/^(to|al|da) ?coda\b/i, "toCoda"],
  [/^\(?fine\W*$/i, "fine"],
  [/^(coda|𝄌)\W*$/iu, "coda"],
  [/^(segno|𝄋)$/iu, "segno"],
];

/** The sign that words such as "D.S. al Coda" stand for. */
export const signIn = (words: string): SignKind | undefined =>
  words.length < 60 ? WORDS.find(([pattern]) => pattern.test(words.trim()))?.[1] : undefined;

export const isAtBarEnd = (kind: SignKind): boolean => AT_BAR_END.some((each) => each === kind);

const isJump = ({ kind }: RepeatSign) => kind === "daCapo" || kind === "dalSegno";

/** In order, and each once: every part may have its own copy of a sign. */
function inOrder(all: readonly RepeatSign[]): RepeatSign[] {
  // One sign marks both the coda and, before the jump, where to leave for it.
  const lastJump = all.reduce((last, sign) => (isJump(sign) ? Math.max(last, sign.time) : last), 0);
  const hasWords = all.some(({ kind }) => kind === "toCoda");
  return all
    .flatMap((sign): RepeatSign[] => {
      if (sign.kind !== "coda" || sign.time >= lastJump) return [sign];
      return hasWords ? [] : [{ ...sign, kind: "toCoda" }];
    })
    .sort((a, b) => a.time - b.time || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
    .filter(({ time, kind }, i, each) => time !== each[i - 1]?.time || kind !== each[i - 1]!.kind);
}

/**
 * Nothing where the score is played straight through. A D.C. or D.S. is taken once. After it,
 * repeats are not taken, and of several endings the last is, until the coda.
 */
export function playedOrder(all: readonly RepeatSign[], end: Quarters): Stretch[] | undefined {
  if (!all.some((sign) => sign.kind === "end" || isJump(sign))) return undefined;
  const signs = inOrder(all);
  if (signs.length > MOST_SIGNS) return undefined;
  /** The signs that follow one, in the same repeat. */
  const following = (after: number): number[] => {
    const places: number[] = [];
    for (let i = after + 1; i < signs.length && signs[i]!.kind !== "start"; i++) {
      places.push(i);
      if (signs[i]!.passes?.includes(1)) break;
    }
    return places;
  };
  const endingFor = (pass: number, after: number): number =>
    following(after).find((i) => signs[i]!.passes?.includes(pass)) ?? -1;
  const lastEnding = (after: number): number =>
    following(after).findLast((i) => signs[i]!.passes?.every((pass) => pass > 1)) ?? -1;
  const played: Stretch[] = [];
  let from = 0;
  /** Goes on from a sign, or from the beginning, and gives its place. */
  const jump = (at: Quarters, to: number): number => {
    if (at > from) played.push([from, at]);
    from = signs[to]?.time ?? 0;
    return to;
  };
  const taken = new Set<number>();
  /** The D.C. or D.S. from which it has gone back, until it comes to that again or to the coda. */
  let back: number | undefined;
  let start = -1;
  let pass = 1;
  let ending: RepeatSign | undefined;
  let stop = end;
  const beginAt = (place: number) => {
    [start, pass, ending] = [place, 1, undefined];
    return place;
  };
  for (let i = 0; i < signs.length && played.length < MOST_SIGNS; i++) {
    const sign = signs[i]!;
    const { time, kind, passes } = sign;
    const goesOn =
      back === undefined &&
      (pass === 1 ||
        (!!ending && (ending.passes!.includes(pass + 1) || endingFor(pass + 1, i) >= 0)));
    if (kind === "ending") {
      const next =
        back !== undefined ? lastEnding(i) : passes!.includes(pass) ? -1 : endingFor(pass, i);
      if (next >= 0) i = jump(time, next);
      ending = signs[i];
    } else if (kind === "end" && goesOn)
      [i, pass, ending] = [jump(time, start), pass + 1, undefined];
    else if (kind === "end" || kind === "start" || (kind === "close" && ending && !goesOn))
      beginAt(i);
    else if (isJump(sign)) {
      const segno = signs.findLastIndex((each) => each.kind === "segno" && each.time < time);
      if (taken.has(i) || (kind === "dalSegno" && segno < 0)) {
        if (back === i) back = undefined;
        continue;
      }
      taken.add(i);
      back = i;
      i = beginAt(jump(time, kind === "daCapo" ? -1 : segno));
    } else if (kind === "toCoda" && back !== undefined) {
      const coda = signs.findIndex((each, place) => place > back! && each.kind === "coda");
      i = beginAt(jump(time, coda < 0 ? back : coda));
      back = undefined;
    } else if (kind === "fine" && back !== undefined) {
      stop = time;
      break;
    }
  }
  jump(stop, -1);
  return played.length > 1 ? played : undefined;
}
