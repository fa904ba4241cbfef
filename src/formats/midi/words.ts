import type { Syllable } from "../../music/piece.ts";
import { textOf } from "../bytes.ts";

/** A lyric or text event. It keeps its bytes, since most text events turn out to be no lyrics. */
export interface TextEvent {
  readonly time: number;
  readonly data: Uint8Array;
}

const LONGEST = 400;

/** Karaoke marks a new line with "/" and a new page with "\". */
const isBreak = (byte = 32): boolean => byte <= 32 || byte === 47 || byte === 92;

/** Letters in any encoding, as against the line breaks and hyphens that lyric events also hold. */
export function hasLetters(text: Uint8Array): boolean {
  for (const byte of text) if (byte > 127 || ((byte | 32) >= 97 && (byte | 32) <= 122)) return true;
  return false;
}

/** A decoder costs more to call than a syllable of ASCII takes to spell. */
function trimmed(data: Uint8Array): string {
  let from = 0;
  let to = Math.min(data.length, LONGEST);
  while (from < to && isBreak(data[from])) from++;
  while (to > from && isBreak(data[to - 1])) to--;
  let text = "";
  for (let at = from; at < to; at++) {
    if (data[at]! > 127) return textOf(data.subarray(from, to));
    text += String.fromCharCode(data[at]!);
  }
  return text;
}

/** Where a file puts spaces between its words, a syllable without one goes on into the next. */
export function syllablesOf(
  events: readonly TextEvent[],
  clock: (tick: number) => number,
): Syllable[] {
  const spaced = events.filter(({ data }) => isBreak(data[0]) || data[data.length - 1] === 32);
  const marksWords = spaced.length > events.length / 3;
  const syllables: Syllable[] = [];
  for (const [i, { time, data }] of events.entries()) {
    if (!hasLetters(data)) continue;
    const text = trimmed(data);
    const next = events[i + 1]?.data;
    const goesOn =
      marksWords &&
      !isBreak(data[data.length - 1]) &&
      !isBreak(next?.[0]) &&
      /[^-,.!?;:]$/.test(text);
    syllables.push({ time: clock(time), text: goesOn ? `${text}-` : text });
  }
  return syllables;
}
