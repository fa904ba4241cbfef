/** What a file says outright about its tune: part names and lyrics. */
import type { Notes, Quarters } from "../notes.ts";
import type { Part, Piece } from "../piece.ts";

// Both patterns see names in lower case: case-blind ones take a millisecond to compile.
const MELODY_NAME =
  /(?<![a-z])(m[eé]lod(y|ie|ia|ía|i|ies)|melo|mel|vocals?|voc|vox|voice|voix|voz|voce|canto|chant|gesang|zang|singer|tune|cantus|soprano?s?)(?![a-z])|旋律|メロ|ボーカル|ヴォーカル|人声|멜로디|보컬|мелоди|вокал/;
/** A supporting line, or a General MIDI patch such as "Voice Oohs" or "Soprano Sax". */
const SUPPORT_NAME =
  /back|bkg|bk ?up|harm(?!onica)|counter|contre|contra|echo|delay|doubl|second|2nd|oo+h|aa+h|choir|chorus|synth? ?vo|sax.*sopran|sopran.*sax|\b(sub|bg|bv|fx)\b|副|対|サブ/;

/** For each part, whether it is named as the melody. A name that all parts share is a title. */
export function namedAsMelody({ parts }: Piece): boolean[] {
  const pitched = parts.filter((part) => !part.drums);
  const shared = pitched.length > 1 && pitched.every(({ name }) => name === pitched[0]!.name);
  return parts.map(({ name, drums }) => {
    if (drums || shared || !name) return false;
    const lower = name.toLowerCase();
    return MELODY_NAME.test(lower) && !SUPPORT_NAME.test(lower);
  });
}

/** "Vocal 2" may take over the tune, but more often sings the harmony. */
export const isSecond = ({ name }: Part): boolean => /(?<!\d)[2-4]\s*$/.test(name);

/** Fewer text events than this are credits or cues. */
const FEWEST_SYLLABLES = 12;
/** Karaoke text is often shown a little before or after its note. */
const SYLLABLE_SLACK: Quarters = 0.13;

/** From 0 to 1: how well the notes and the sung syllables pair off, as an F-measure. */
export function lyricFit({ length, onset }: Notes, syllables: readonly Quarters[]): number {
  if (syllables.length < FEWEST_SYLLABLES) return 0;
  let paired = 0;
  let note = 0;
  for (const time of syllables) {
    while (note < length && onset[note]! < time - SYLLABLE_SLACK) note++;
    if (note < length && onset[note]! <= time + SYLLABLE_SLACK) {
      paired++;
      note++;
    }
  }
  return (2 * paired) / (length + syllables.length);
}
