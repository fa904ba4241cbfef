import { countUpTo } from "../../base/arithmetic.ts";
import { groupBy } from "../../base/group.ts";
import type { Quarters } from "../../music/notes.ts";
import type { Syllable } from "../../music/piece.ts";

/** A lyric, text or marker event. It keeps its bytes until their encoding is known. */
export interface TextEvent {
  readonly time: number;
  readonly track: number;
  readonly data: Uint8Array;
}

const LONGEST = 400;

/** Karaoke marks a new line with "/" and a new page with "\". */
const isBreak = (char = " "): boolean => char <= " " || char === "/" || char === "\\";

/** Letters in any encoding, as against the line breaks and hyphens that lyric events also hold. */
export function hasLetters(text: Uint8Array): boolean {
  for (const byte of text) if (byte > 127 || ((byte | 32) >= 97 && (byte | 32) <= 122)) return true;
  return false;
}

function trimmed(text: string): string {
  let from = 0;
  let to = Math.min(text.length, LONGEST);
  while (from < to && isBreak(text[from])) from++;
  while (to > from && isBreak(text[to - 1])) to--;
  return text.slice(from, to);
}

/** Where a track puts spaces between its words, a syllable without one goes on into the next. */
function syllablesOf(events: readonly Syllable[]): Syllable[] {
  const spaced = events.filter(({ text }) => isBreak(text[0]) || text.endsWith(" "));
  const marksWords = spaced.length > events.length / 3;
  const syllables: Syllable[] = [];
  for (const [i, { time, text: whole }] of events.entries()) {
    if (!/[a-z\x80-\uffff]/i.test(whole)) continue;
    const text = trimmed(whole);
    const goesOn =
      marksWords &&
      !isBreak(whole.at(-1)) &&
      !isBreak(events[i + 1]?.text[0]) &&
      /[^-,.!?;:]$/.test(text);
    syllables.push({ time, text: goesOn ? `${text}-` : text });
  }
  return syllables;
}

/** Two tracks sing together within the first of these, and may have the same word within the second. */
const NEAR = { together: 0.25, sameWord: 2 };
const MOST_NEAR = 64;

/**
 * Words that stand in two tracks count once. Singers who take turns make one verse, and other words
 * to the same notes a further one.
 */
export function versesOf(events: readonly (Syllable & { track: number })[]): Syllable[][] {
  const tracks = [...groupBy(events, ({ track }) => track).values()].map(syllablesOf);
  const verses = tracks.sort((a, b) => b.length - a.length).slice(0, 1);
  const plain = ({ text }: Syllable) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  for (const track of tracks.slice(1, MOST_NEAR)) {
    const first = verses[0]!;
    const times = first.map(({ time }) => time);
    const near = ({ time }: Syllable, by: Quarters) =>
      first.slice(countUpTo(times, time - by), countUpTo(times, time + by));
    const fresh = track.filter((each) =>
      near(each, NEAR.sameWord)
        .slice(0, MOST_NEAR)
        .every((other) => plain(other) !== plain(each)),
    );
    const apart = fresh.filter((each) => !near(each, NEAR.together).length);
    if (fresh.length - apart.length > track.length / 2) verses.push(track);
    else verses[0] = [...first, ...apart].sort((a, b) => a.time - b.time);
  }
  return verses;
}

/** People sign their files in markers. */
const CREDIT =
  /@|©|\([cp]\) ?\d|\w\(c\)|https?:|www|\.(com|net|org|edu)\b|\bby\b|\b(19|20)\d\d\b|copyright|rights reserved|\be-?mail|sequenc(ed|er)|arranged|\barr\.|created|thank|^untitled$|\d{3}[-. ]\d{3,4}\b|\b(street|road|avenue|p\.? ?o\.? box)\b|打ち込み/i;
const LONGEST_SECTION = 40;

export const isSectionName = (marker: string): boolean =>
  marker.length <= LONGEST_SECTION && !CREDIT.test(marker);
