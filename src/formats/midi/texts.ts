// A MIDI file does not say how its text is encoded, and its names and its words may differ in that.
import { cleanName, decoderOf, isUtf8, textOf, UNKNOWN_ENCODING } from "../bytes.ts";
import type { Sequence } from "./sequence.ts";

export interface Texts {
  /** Of each of the sequence's words. What cannot be read has U+FFFD in it. */
  readonly words: string[];
  /** Empty where it cannot be read. */
  nameOf(data: Uint8Array | undefined): string;
}

/** A decoder costs more to call than a syllable of ASCII takes to spell. */
const plainText = (data: Uint8Array): string =>
  data.length < 64 && data.every((byte) => byte < 128)
    ? String.fromCharCode(...data)
    : textOf(data);

export async function decodeTexts(
  sequence: Sequence,
  words: readonly Uint8Array[],
): Promise<Texts> {
  const { tracks, markers, karaokeTitle, repairs } = sequence;
  const names = [karaokeTitle, ...tracks.flatMap(({ name, instrument }) => [name, instrument])]
    .concat(markers.map(({ data }) => data))
    .filter((data): data is Uint8Array => !!data && !isUtf8(data));
  const checked = (text: string) => {
    if (text.includes("\ufffd")) repairs.add(UNKNOWN_ENCODING);
    return text;
  };
  const plain = words.map(plainText);
  const areWordsPlain = !plain.some((text) => text.includes("\ufffd"));
  if (areWordsPlain && !names.length)
    return { words: plain, nameOf: (data) => (data ? cleanName(checked(plainText(data))) : "") };

  const { encodingOf } = await import("../encoding.ts");
  const ofNames = names.length ? encodingOf(names) : undefined;
  const ofWords = areWordsPlain ? undefined : encodingOf(words, ofNames);
  // One decoder reads all the words, since a character may be split between two events.
  const decode = decoderOf(ofWords);
  return {
    words: words.map((data) => checked(decode(data))),
    nameOf(data) {
      if (!data) return "";
      const encoding = isUtf8(data) ? undefined : encodingOf([data], ofWords ?? ofNames);
      return cleanName(checked(encoding ? decoderOf(encoding)(data) : textOf(data)));
    },
  };
}
