// The phrases that two songs' lyrics share. They are shown beside a finding, and never weigh in it.
import { commonRuns } from "../../base/common-runs.ts";
import { joinedWords, UNSPACED, wordsOf } from "../../music/lyrics.ts";
import type { Syllable } from "../../music/piece.ts";
import type { Song } from "../../music/song.ts";
import { type Moment, momentOf } from "./moment.ts";

export interface SharedPhrase {
  /** As the query has it. */
  readonly text: string;
  /** Where it first begins in each. */
  readonly query: Moment;
  readonly source: Moment;
}

/** A phrase has so many different words, or one more of the signs of a script without spaces. */
const LEAST_WORDS = 3;
const MOST_PHRASES = 20;

const WORD = new RegExp(`${UNSPACED.source}|(?:(?!${UNSPACED.source})\\S)+`, "gu");

function tokensOf({ piece }: Song, apart: string): (Syllable & { plain: string })[] {
  return piece.lyrics!.flatMap((verse) => [
    ...wordsOf(verse).flatMap(({ time, text }) =>
      (text.match(WORD) ?? [])
        .map((word) => ({
          time,
          text: word,
          plain: word
            .normalize("NFKC")
            .toLowerCase()
            .replace(/[^\p{L}\p{N}]/gu, ""),
        }))
        .filter(({ plain }) => plain),
    ),
    // No phrase runs from one verse into the next.
    { time: 0, text: "", plain: apart },
  ]);
}

/** The longest first. Letter case and punctuation make no difference. */
export function sharedPhrases(query: Song, source: Song): SharedPhrase[] {
  if (!query.piece.lyrics || !source.piece.lyrics) return [];
  const [ours, theirs] = [tokensOf(query, "<"), tokensOf(source, ">")];
  const plainly = (tokens: typeof ours) => tokens.map(({ plain }) => plain);
  return commonRuns(plainly(ours), plainly(theirs), LEAST_WORDS)
    .map(({ a, b, length }) => ({ words: ours.slice(a, a + length), theirs: theirs[b]!.time }))
    .filter(
      ({ words }) => new Set(plainly(words)).size >= LEAST_WORDS + +UNSPACED.test(words[0]!.plain),
    )
    .slice(0, MOST_PHRASES)
    .map(({ words, theirs }) => ({
      text: joinedWords(words).replace(/[,;:.]+$/, ""),
      query: momentOf(query, words[0]!.time),
      source: momentOf(source, theirs),
    }));
}
