// What a song is like, in a few numbers. How high it scores by chance depends on them.
import type { EncodedLine, SurveyedLine } from "./encode.ts";
import { HABITS } from "./habits.ts";

/** Longer tunes that are versions of each other share passages enough to be found by those. */
const MOST_NOTES = 200;
/** With fewer new notes than this, a line is a formula and not a tune. */
const LEAST_NOVELTY = 9;

/** Whether a line could be matched from end to end, as a version of another tune. */
export const isShortTune = ({ line, length, novelty }: SurveyedLine): boolean =>
  line === 0 && length <= MOST_NOTES && novelty >= LEAST_NOVELTY;

export const SONG_TRAITS = [
  ...["isShortTune", "novelty", "length", "surprise"],
  ...["otherNovelty", "otherLines", "otherSurprise"],
  ...HABITS,
];

/** One number for each of `SONG_TRAITS`; none for a song without lines. */
export function traitsOf(lines: readonly EncodedLine[]): number[] {
  if (!lines.length) return [];
  // The first line stands for the melody, also where the melody rests throughout.
  const { line, surprise, habits } = lines[0]!;
  let [novelty, length, otherNovelty, otherLines, otherNats] = [0, 0, 0, 0, 0];
  for (const each of lines) {
    if (each.line === line) {
      novelty += each.novelty;
      length += each.length;
    } else {
      otherNovelty += each.novelty;
      otherNats += each.novelty * each.surprise;
      otherLines++;
    }
  }
  return [
    +isShortTune(lines[0]!),
    Math.log(novelty),
    Math.log(length),
    surprise,
    Math.log1p(otherNovelty),
    Math.log1p(otherLines),
    otherLines ? otherNats / otherNovelty : surprise,
    ...habits,
  ];
}
