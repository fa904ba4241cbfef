// Written melody: survey, align, weigh the evidence, and set it against chance.
// Each step takes the two songs in an order of its own, so that swapping them changes nothing.

import type { Song } from "../music/song.ts";
import { shortlist } from "./align/prefilter.ts";
import { findPassages, mirrored } from "./explain/findings.ts";
import { type Explanation, type Passage, passageOf, withPairsChance } from "./explain/passage.ts";
import type { ExplainOptions, Method, Query, Similarity } from "./method.ts";
import { type EncodedLine, encodeLine } from "./prepare/encode.ts";
import { traitsOf } from "./prepare/traits.ts";
import { chanceOf, scoreOf, tailOf } from "./score/chance.ts";
import { examine, logOdds } from "./score/odds.ts";
import { BACKGROUND, POSSIBLE, SAME_SHARE, STRONG } from "./score/significance.ts";
import { oddsThroughout, tunesShared } from "./score/throughout.ts";

/** With these log odds, a passage explains a finding on its own. */
const TELLING_ODDS = 8;

type Lines = readonly EncodedLine[];

const encodedLines = (
  { melody, grid }: Song,
  fold: boolean,
  ignored?: Query["ignored"],
): EncodedLine[] =>
  melody.lines.flatMap((line, i) => encodeLine(line, i, grid, { fold, ignored: ignored?.[i] }));

const prepare = (song: Query): EncodedLine[] => encodedLines(song, true, song.ignored);

/** The song of fewer notes is first, since the aligner has more to work out for the first. */
function comesFirst(ours: Lines, theirs: Lines): boolean {
  const notesIn = (lines: Lines) => lines.reduce((sum, { length }) => sum + length, 0);
  let order = notesIn(ours) - notesIn(theirs) || ours.length - theirs.length;
  for (let i = 0; !order && i < ours.length; i++) {
    const [a, b] = [ours[i]!.records, theirs[i]!.records];
    const at = a.findIndex((field, k) => field !== b[k]);
    order = a.length - b.length || (at < 0 ? 0 : a[at]! - b[at]!);
  }
  return order <= 0;
}

export const inOrder = (ours: Lines, theirs: Lines): [Lines, Lines] =>
  comesFirst(ours, theirs) ? [ours, theirs] : [theirs, ours];

interface Judgement extends Similarity {
  /** Whether the likeness lies all along the melodies, and in no one passage. */
  readonly wholeTune: boolean;
}

/** The log odds of the best pair of lines, less the log of how small a part of the search it was. */
export function bestOdds(ours: Lines, theirs: Lines) {
  const [first, second] = inOrder(ours, theirs);
  let best = { odds: -Infinity, wholeTune: false };
  for (const { query, source, candidates, share } of shortlist(first, second)) {
    const { either, passage } = logOdds(examine(query, source, candidates));
    const odds = either + Math.log(share);
    if (odds > best.odds)
      best = { odds, wholeTune: passage < TELLING_ODDS && either > passage + Math.LN2 };
  }
  const throughout = oddsThroughout(first[0], second[0]);
  return throughout > best.odds ? { odds: throughout, wholeTune: true } : best;
}

function tailBetween(ours: Lines, theirs: Lines) {
  const [first, second] = inOrder(ours, theirs);
  return tailOf(traitsOf(first), traitsOf(second));
}

function judge(ours: Lines, theirs: Lines): Judgement {
  const { odds, wholeTune } = bestOdds(ours, theirs);
  return { score: scoreOf(odds), chance: chanceOf(odds, tailBetween(ours, theirs)), wholeTune };
}

/** What two songs share, if their likeness is no likelier by chance than `most`. */
function shared(query: Query, source: Song, most: number, given: ExplainOptions = {}) {
  const { scored, leadingOnly } = given;
  // Ignored material is shown, so the search runs on the query as it stands.
  const folded = [encodedLines(query, true), prepare(source)] as const;
  const { chance, wholeTune } =
    scored && "wholeTune" in scored && !query.ignored ? (scored as Judgement) : judge(...folded);
  if (chance > most) return { findings: [], same: false, chance };
  const [ours, theirs] = [encodedLines(query, false), encodedLines(source, false)];
  const counted = query.ignored && encodedLines(query, false, query.ignored);
  const options = {
    wholePath: wholeTune,
    // What is ignored is shown as well as what counts.
    leadingOnly: !!leadingOnly && !query.ignored,
    tail: tailBetween(...folded),
    discounted: new Map(counted?.map((line, i) => [ours[i]!, line])),
  };
  const isFirst = comesFirst(...folded);
  const { findings, shares } = isFirst
    ? findPassages(ours, theirs, options)
    : findPassages(theirs, ours, options);
  // One song's melody may have been taken for a second line in the other.
  const ofMelodies = (["query", "source"] as const).flatMap(
    (side) => findings.find((finding) => finding[side].line === 0) ?? [],
  );
  const same =
    chance <= STRONG &&
    (ofMelodies.some((finding) => shares(finding) >= SAME_SHARE) ||
      tunesShared(query, source) >= SAME_SHARE);
  return { findings: isFirst ? findings : findings.map(mirrored), same, chance };
}

/** Whether two songs would be at the level `same`. */
export const areSame = (a: Song, b: Song): boolean => shared(a, b, STRONG).same;

function explain(query: Query, source: Song, options: ExplainOptions = {}): Explanation {
  const { always, scored } = options;
  const { findings, same, chance } = shared(query, source, always ? 1 : POSSIBLE, options);
  // A whole tune comes first, and among passages that chance cannot explain, those of the melodies.
  const rank = ({ chance, wholeTune, query, source }: Passage) =>
    Math.log(chance + 1e-300) -
    (wholeTune || (chance < 1e-6 && query.line + source.line === 0) ? 1000 : 0);
  const passages = findings
    .map((finding) => passageOf(query, source, finding))
    .sort((a, b) => rank(a) - rank(b));
  const ofPair = scored?.chance ?? chance;
  // Where all that can be shown is ignored, a faint likeness in the rest is nothing to listen to.
  const slight = passages.length > 0 && passages.every(({ ignored }) => ignored) && ofPair > STRONG;
  return { passages: withPairsChance(passages, ofPair), same, slight };
}

export const reprise = {
  name: "reprise",
  background: BACKGROUND,
  prepare,
  score: judge,
  explain,
} satisfies Method<EncodedLine[]>;
