// A pair as it is reported, from what each method that accepts it says.
import { contentOf } from "../music/content.ts";
import { type PassageInFull, passageInFull, shareOf } from "./beside/in-full.ts";
import { overlapOf } from "./beside/overlap.ts";
import { withRepeats } from "./beside/repeats.ts";
import { type SharedPhrase, sharedPhrases } from "./beside/words.ts";
import type { Passage } from "./explain/passage.ts";
import type { Query, Similarity } from "./method.ts";
import { accepts, loadMethod, type MethodId, mediumOf } from "./methods.ts";
import {
  LEVELS,
  type Level,
  levelOf,
  reaches,
  SLIGHT_CHANCE,
  STRONG,
} from "./score/significance.ts";

export interface Verdict {
  /** Higher is more alike. For the default method it is log₁₀(1 + odds), the odds of the evidence. */
  readonly score: number;
  /** How many unrelated works among those searched would score this high by chance. */
  readonly expect: number;
  /** The true figure is below `expect`, as it is for parts that are copied note for note. */
  readonly expectIsBound?: true;
  readonly level: Level;
  /** The two hold the very same notes or sound, which is `same` whatever it is. */
  readonly identical?: true;
  readonly passages: PassageInFull[];
  /** How much of each song's melody the passages make up, from 0 to 1, their repeats included; of its sound, where a passage of sound leads. */
  readonly share: { readonly query: number; readonly source: number };
  /** The phrases that both songs' lyrics have. They have no part in the level. */
  readonly words: SharedPhrase[];
  /** Where two recordings were compared by sound: whether one is heard in the other, beyond chance. */
  readonly sharesSound?: boolean;
}

/** What one method says of a pair, and what that is worth in the search that found it. */
export interface Rating<Scored extends Similarity = Similarity> {
  readonly method: MethodId;
  readonly scored: Scored;
  readonly expect: number;
}

/** A pair has the highest of its methods' scores, and the least of their `expect`s. */
export const overall = (ratings: readonly Rating[]): { score: number; expect: number } => ({
  score: Math.max(0, ...ratings.map(({ scored }) => scored.score)),
  expect: ratings.length ? Math.min(...ratings.map(({ expect }) => expect)) : 1,
});

/** What a work must hold to be identical to a query. Nothing where only some of the query counts. */
export const wholeContentOf = (query: Query): string | undefined =>
  query.whole || query.free || query.onlyPart !== undefined ? undefined : contentOf(query);

/** No unrelated work is identical, however little the methods make of what both hold. */
export const expectIfIdentical = (expect: number): number => (expect <= STRONG ? expect : 0);

/** The ratings of a search whose one work is the source. */
export async function ratePair(
  methods: readonly MethodId[],
  query: Query,
  source: Query,
): Promise<Rating[]> {
  const ratings: Rating[] = [];
  for (const method of methods) {
    if (!accepts(method, mediumOf(query), mediumOf(source))) continue;
    const loaded = await loadMethod(method);
    const scored = loaded.score(await loaded.prepare(query), await loaded.prepare(source));
    ratings.push({ method, scored, expect: scored.chance });
  }
  return ratings;
}

/** Whether most of a passage lies, in both songs, where another or its repeats do. */
const liesIn = (passage: Passage, other: Passage) =>
  (["query", "source"] as const).every((role) => {
    const { from, to } = passage[role];
    const shared = [other[role], ...other[role].repeats].map((span) =>
      overlapOf(passage[role], span),
    );
    return shared.reduce((a, b) => a + b) >= (to - from) / 2;
  });

/** What is said of some passages is true of the whole songs, however little of them was compared. */
async function inWholeSongs(
  query: Query,
  source: Query,
  found: readonly Passage[],
  methods: readonly MethodId[],
): Promise<Pick<Verdict, "passages" | "share" | "words">> {
  const songs = { query: query.whole ?? query, source: source.whole ?? source };
  const isNarrowed = query.whole ?? source.whole;
  const known: Passage[] = [];
  for (const id of isNarrowed
    ? methods.filter((method) => method !== "notes" && method !== "sound")
    : []) {
    const method = await loadMethod(id);
    known.push(...(await method.explain(songs.query, songs.source, { always: true })).passages);
  }
  const passages = found.map((passage) => {
    const placeIn = (side: "query" | "source") =>
      (isNarrowed && passage.kind !== "sound") || passage.copiedNotes
        ? withRepeats(
            songs[side],
            passage[side],
            known.map((each) => each[side]),
          )
        : passage[side];
    const repeated = { ...passage, query: placeIn("query"), source: placeIn("source") };
    return passageInFull(songs.query, songs.source, repeated);
  });
  return {
    passages,
    share: {
      query: shareOf(songs.query, passages, "query"),
      source: shareOf(songs.source, passages, "source"),
    },
    words: sharedPhrases(songs.query, songs.source),
  };
}

/** With `always`, the best alignment is given even where it is no more than chance. */
export async function verdictOn(
  query: Query,
  source: Query,
  ratings: readonly Rating[],
  always = false,
): Promise<Verdict> {
  const rank = ({ expect }: Rating) => LEVELS.indexOf(levelOf(expect));
  const isSound = ({ method }: Rating) => method === "sound";
  // At one level sound leads, and then the later method leads, so that a melody is shown as one and not as notes.
  const ranked = ratings
    .toReversed()
    .sort(
      (a, b) =>
        rank(b) - rank(a) || +!a.scored.score - +!b.scored.score || +isSound(b) - +isSound(a),
    );
  const [passages, explained] = [[] as Passage[], [] as Rating[]];
  let same = false;
  for (const [i, rating] of ranked.entries()) {
    if (i && !rank(rating)) continue;
    const { method, scored, expect } = rating;
    const bySound = passages[0]?.kind === "sound";
    // One recording has one melody, which goes without saying.
    if (bySound && same) break;
    const found = await (await loadMethod(method)).explain(query, source, {
      always,
      scored,
      leadingOnly: !rank(rating),
    });
    const shown = passages.filter(({ ignored }) => !ignored);
    const isNew = (passage: Passage) =>
      !shown.some((other) => (passage.copiedNotes || bySound) && liesIn(passage, other));
    const fresh = found.passages.filter(isNew);
    const isSame =
      found.same && reaches(levelOf(expect), "strong") && (!bySound || fresh.length > 0);
    // The passage that leads says what is the same.
    passages.splice(bySound && isSame ? 0 : passages.length, 0, ...fresh);
    explained.push(found.slight ? { ...rating, expect: Math.max(expect, SLIGHT_CHANCE) } : rating);
    same ||= isSame;
  }
  const { expect } = overall(explained);
  const level = levelOf(expect, same);
  const ofSound = ratings.find(isSound);
  const havePeaks = ofSound && [query, source].every(({ piece }) => piece.recording!.peaks);
  const methods = level === "chance" ? [] : explained.map(({ method }) => method);
  const isBound =
    expect < 1 && ratings.some((each) => each.method === "notes" && each.expect === expect);
  const verdict = {
    score: overall(ratings).score,
    expect,
    ...(isBound && { expectIsBound: true as const }),
    level,
    ...(await inWholeSongs(query, source, passages, methods)),
    ...(havePeaks && { sharesSound: rank(ofSound) > 0 }),
  };
  const content = wholeContentOf(query);
  if (!content || content !== wholeContentOf(source)) return verdict;
  return {
    ...verdict,
    expect: expectIfIdentical(expect),
    level: "same",
    identical: true,
    share: { query: 1, source: 1 },
    ...(havePeaks && { sharesSound: true }),
  };
}
