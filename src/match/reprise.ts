// The default method: survey, align, weigh the evidence, and set it against chance.

import type { Song } from "../music/song.ts";
import { shortlist } from "./align/prefilter.ts";
import { findPassages } from "./explain/findings.ts";
import { type Explanation, type Passage, passageOf } from "./explain/passage.ts";
import type { ExplainOptions, Method, Query, Similarity } from "./method.ts";
import { type EncodedLine, encodeLine } from "./prepare/encode.ts";
import { SAME_SHARE, tunesShared } from "./same-song/same-melody.ts";
import { chanceOf, scoreOf, type Tail, tailOf } from "./score/chance.ts";
import { examine, logOdds } from "./score/odds.ts";
import {
  BACKGROUND,
  LEAST_PITCHES,
  POSSIBLE,
  SLIGHT_CHANCE,
  STRONG,
} from "./score/significance.ts";
import { oddsThroughout } from "./score/throughout.ts";

/** With these log odds, a passage explains a finding on its own. */
const TELLING_ODDS = 8;

const encodedLines = (
  { melody, grid }: Song,
  fold: boolean,
  ignored?: Query["ignored"],
): EncodedLine[] =>
  melody.lines.flatMap((line, i) => encodeLine(line, i, grid, { fold, ignored: ignored?.[i] }));

const prepare = (song: Query): EncodedLine[] => encodedLines(song, true, song.ignored);

export interface Judgement extends Similarity {
  readonly tail: Tail;
  /** Whether the likeness lies all along the melodies, and in no one passage. */
  readonly wholeTune: boolean;
}

/** The log odds of the best pair of lines, less the log of how small a part of the search it was. */
export function bestOdds(queries: readonly EncodedLine[], sources: readonly EncodedLine[]) {
  let best = { odds: -Infinity, wholeTune: false };
  for (const { query, source, candidates, share } of shortlist(queries, sources)) {
    const { either, passage } = logOdds(examine(query, source, candidates));
    const odds = either + Math.log(share);
    if (odds > best.odds)
      best = { odds, wholeTune: passage < TELLING_ODDS && either > passage + Math.LN2 };
  }
  const throughout = oddsThroughout(queries[0], sources[0]);
  return throughout > best.odds ? { odds: throughout, wholeTune: true } : best;
}

function judge(queries: EncodedLine[], sources: EncodedLine[]): Judgement {
  const { odds, wholeTune } = bestOdds(queries, sources);
  const tail = tailOf(queries, sources);
  return { score: scoreOf(odds), chance: chanceOf(odds, tail), tail, wholeTune };
}

/** What two songs share, if their likeness is no likelier by chance than `most`. */
function shared(query: Query, source: Song, most: number, scored?: Similarity | Judgement) {
  // Ignored material is shown, so the search runs on the query as it stands.
  const { chance, wholeTune, tail } =
    scored && "wholeTune" in scored && !query.ignored
      ? scored
      : judge(encodedLines(query, true), prepare(source));
  if (chance > most) return { findings: [], same: false, chance };
  const ours = encodedLines(query, false);
  const theirs = encodedLines(source, false);
  const options = { keepBest: true, wholePath: wholeTune, tail };
  const discounted = query.ignored && encodedLines(query, false, query.ignored);
  const { findings, coverage } = findPassages(ours, theirs, { ...options, discounted });

  const sameLines = (ourLine: number, theirLine: number) => {
    if (coverage.share(ourLine) < SAME_SHARE) return false;
    const only = (all: EncodedLine[], number: number) => all.filter(({ line }) => line === number);
    const back = findPassages(only(theirs, theirLine), only(ours, ourLine), options);
    return back.coverage.share(theirLine) >= SAME_SHARE;
  };
  // One song's melody may have been taken for a second line in the other.
  const ourMelody = findings.find((finding) => finding.query.line === 0);
  const theirMelody = findings.find((finding) => finding.source.line === 0);
  const same =
    chance <= STRONG &&
    (tunesShared(query, source) >= SAME_SHARE ||
      [...new Set([ourMelody, theirMelody])].some(
        (finding) => finding && sameLines(finding.query.line, finding.source.line),
      ));
  return { findings, same, chance };
}

/** Whether two songs would be at the level `same`. */
export const areSame = (a: Song, b: Song): boolean => shared(a, b, STRONG).same;

/** This share of the notes agrees in two tunes that have only a rhythm in common. */
const LEAST_SHARE = 1 / 3;

function explain(query: Query, source: Song, options: ExplainOptions = {}): Explanation {
  const { findings, same, chance } = shared(
    query,
    source,
    options.always ? 1 : POSSIBLE,
    options.scored,
  );
  // A whole tune comes first, and among passages that chance cannot explain, those of the melodies.
  const rank = ({ chance, wholeTune, query, source }: Passage) =>
    Math.log(chance + 1e-300) -
    (wholeTune || (chance < 1e-6 && query.line + source.line === 0) ? 1000 : 0);
  const passages = findings
    .map((finding) => passageOf(query, source, finding))
    .sort((a, b) => rank(a) - rank(b));
  const counted = passages.filter(({ ignored }) => !ignored);
  const ofPair = options.scored?.chance ?? chance;
  // Where all that can be shown is ignored, a faint likeness in the rest is nothing to listen to.
  const slight = counted.length
    ? counted.every(
        ({ equalPitches, notes }) =>
          equalPitches < Math.max(LEAST_PITCHES, ofPair > STRONG ? LEAST_SHARE * notes : 0),
      )
    : passages.length > 0 && ofPair > STRONG;
  // One claim has one figure: the leading passage has the pair's, and no other a smaller one.
  const least = slight ? Math.max(ofPair, SLIGHT_CHANCE) : ofPair;
  const withChance = (passage: Passage) => ({
    ...passage,
    chance: passage === counted[0] ? least : Math.max(passage.chance, least),
  });
  return {
    passages: passages
      .filter(({ ignored }) => ignored || !slight || options.always)
      .map(withChance),
    same,
    slight,
  };
}

export const reprise = {
  name: "reprise",
  background: BACKGROUND,
  prepare,
  score: judge,
  explain,
} satisfies Method<EncodedLine[]>;
