// The encoding of text that is not UTF-8, and does not say what it is.
import { analyse } from "chardet";

const WESTERN = "windows-1252";

/**
 * A title is too short for the detector's statistics, which would call it Hebrew or Turkish. It is
 * read only where it consists of one encoding's everyday characters. These are patterns of bytes.
 */
const EVERYDAY = Object.entries({
  Shift_JIS: /^(?:[^\x80-\xff]|[\x81-\x83\x88-\x98][\x40-\xfc])*$/,
  GB18030: /^(?:[^\x80-\xff]|[\xa1-\xa3\xb0-\xd7][\xa1-\xfe])*$/,
  Big5: /^(?:[^\x80-\xff]|[\xa1-\xc6][\x40-\x7e\xa1-\xfe])*$/,
  "EUC-KR": /^(?:[^\x80-\xff]|[\xa1-\xa3\xb0-\xc8][\xa1-\xfe])*$/,
});
/** Signs that are rare in a western language, or accented letters that stand in a row or in no word. */
const NOT_WESTERN =
  /[\x80-\x84\x86-\x90\x95\x98-\x9b\x9d-\x9f\xa2\xa4-\xa8\xac\xaf\xb1-\xb3\xb5-\xb9\xbc-\xbe\xf7]|[\x80-\xff]{4}|(?<![a-z])[\x80-\xff]{2}(?![a-z])|[\x91-\x97][\x80-\xff]/i;

/** The detector is believed from so many bytes beyond ASCII, with so much confidence and such a lead. */
const SURE = { bytes: 24, confidence: 30, lead: 1.3 };
const SAMPLE_BYTES = 4096;

/** Nothing where it is in doubt. `likely` is that of other text in the same file. */
export function encodingOf(texts: readonly Uint8Array[], likely?: string): string | undefined {
  const bytes: number[] = [];
  for (const text of texts)
    if (bytes.length < SAMPLE_BYTES) bytes.push(...text.subarray(0, SAMPLE_BYTES), 32);
  const spelt = String.fromCharCode(...bytes);
  const isWestern = !NOT_WESTERN.test(spelt);
  const fitting = EVERYDAY.filter(([, pattern]) => pattern.test(spelt)).map(([name]) => name);
  if (fitting.includes(likely!)) return likely;
  if (fitting.length === 1 && !isWestern) return fitting[0];
  if (bytes.filter((byte) => byte > 127).length >= SURE.bytes) {
    const [best, next] = analyse(Uint8Array.from(bytes));
    const least = Math.max(SURE.confidence, SURE.lead * (next?.confidence ?? 0));
    if (best && best.confidence >= least && !/^(UTF|ISO-2022)/.test(best.name)) return best.name;
  }
  // Rarer characters fit no pattern, and nor do other alphabets, whose letters look western.
  const isAlphabet = likely !== WESTERN && !EVERYDAY.some(([name]) => name === likely);
  if (likely && (isAlphabet || !(fitting.length || isWestern || likely === WESTERN))) return likely;
  return isWestern ? WESTERN : undefined;
}
