// The default method: survey, align, weigh the evidence, and set it against chance.

import { logSum } from "../base/arithmetic.ts";
import type { Song } from "../music/song.ts";
import { shortlist } from "./align/prefilter.ts";
import { findPassages } from "./explain/findings.ts";
import { type Explanation, type Passage, passageOf } from "./explain/passage.ts";
import type { ExplainOptions, Method, Query, Similarity } from "./method.ts";
import { type EncodedLine, encodeLine } from "./prepare/encode.ts";
import { lineFeatures } from "./prepare/line-features.ts";
import { SAME_SHARE, sharedThroughout } from "./same-song/same-melody.ts";
import { logAtLeastOne, logExpected, rankingOdds } from "./score/chance.ts";
import { examine, forRanking, logOdds, oddsOf } from "./score/odds.ts";
import { BACKGROUND, POSSIBLE, STRONG } from "./score/significance.ts";

/** With these log odds, a passage explains a finding on its own. */
const TELLING_ODDS = 8;

const encodedLines = (
  { melody, grid }: Song,
  fold: boolean,
  ignored?: Query["ignored"],
): EncodedLine[] =>
  melody.lines.flatMap((line, i) => encodeLine(line, i, grid, { fold, ignored: ignored?.[i] }));

const tuneOf = ({ melody, grid }: Song) => lineFeatures(melody.lines[0]!.notes, grid).quantised;

const prepare = (song: Query): EncodedLine[] => encodedLines(song, true, song.ignored);

export interface Judgement extends Similarity {
  /** Whether the likeness lies all along the melodies, and in no one passage. */
  readonly versions: boolean;
}

function judge(queries: EncodedLine[], sources: EncodedLine[]): Judgement {
  let least = Infinity;
  let most = -Infinity;
  let versions = false;
  for (const pairing of shortlist(queries, sources)) {
    const features = examine(pairing.query, pairing.source, pairing.candidates);
    const odds = logOdds(features);
    const expected = logExpected(pairing, odds);
    most = Math.max(most, rankingOdds(pairing, logOdds(features, forRanking)));
    if (expected >= least) continue;
    least = expected;
    const ofPassage = oddsOf("passage", features.passage);
    versions = ofPassage < TELLING_ODDS && odds > ofPassage + Math.LN2;
  }
  // log₁₀(1 + odds).
  const score = logSum(most, 0) / Math.LN10;
  return { score, chance: Math.exp(logAtLeastOne(least)), versions };
}

/** What two songs share, if their likeness is no likelier by chance than `most`. */
function shared(query: Query, source: Song, most: number, scored?: Similarity | Judgement) {
  // Ignored material is shown, so the search runs on the query as it stands.
  const { chance, versions } =
    scored && "versions" in scored && !query.ignored
      ? scored
      : judge(encodedLines(query, true), prepare(source));
  if (chance > most) return { findings: [], same: false };
  const ours = encodedLines(query, false);
  const theirs = encodedLines(source, false);
  const options = { keepBest: true, wholePath: versions };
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
    (sharedThroughout(tuneOf(query), tuneOf(source)) >= SAME_SHARE ||
      [...new Set([ourMelody, theirMelody])].some(
        (finding) => finding && sameLines(finding.query.line, finding.source.line),
      ));
  return { findings, same };
}

/** Whether two songs would be at the level `same`. */
export const areSame = (a: Song, b: Song): boolean => shared(a, b, STRONG).same;

function explain(query: Query, source: Song, options: ExplainOptions = {}): Explanation {
  const { findings, same } = shared(query, source, options.always ? 1 : POSSIBLE, options.scored);
  const passages = findings.map((finding) => passageOf(query, source, finding));
  // Among passages that chance cannot explain, those of the melodies come first.
  const rank = ({ chance, query, source }: Passage) =>
    Math.log(chance + 1e-300) - (chance < 1e-6 && query.line + source.line === 0 ? 1000 : 0);
  return { passages: passages.sort((a, b) => rank(a) - rank(b)), same };
}

export const reprise = {
  name: "reprise",
  background: BACKGROUND,
  prepare,
  score: judge,
  explain,
} satisfies Method<EncodedLine[]>;
