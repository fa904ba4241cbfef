// What a recording's ID3, Vorbis, MP4 or RIFF tags say of it.
import { cleanName } from "../formats/bytes.ts";
import type { Piece } from "../music/piece.ts";
import type { SoundFile } from "./decode.ts";

export type Tags = Partial<Pick<Piece, "title" | "artist" | "year" | "isrc">>;

/** The parser is stopped at these, since it trusts the sizes and counts that a file states. */
const MOST = { reads: 20_000, bytes: 2 ** 26 };
const ISRC = /^[A-Z]{2}[A-Z\d]{3}\d{7}$/;

/** Nothing where the tags cannot be read: they are no reason to lose the sound. */
export async function tagsOf(file: SoundFile): Promise<Tags> {
  let [reads, bytes] = [0, 0];
  const stretch = (from = 0, to = file.size) => ({
    async arrayBuffer() {
      bytes += to - from;
      if (++reads > MOST.reads || bytes > MOST.bytes) throw new Error("its tags are too large");
      return new Uint8Array(file.read(from, to - from)).buffer;
    },
  });
  const { parseBlob } = await import("music-metadata");
  const blob = { size: file.size, type: "", slice: stretch } as Blob;
  const { common } = await parseBlob(blob, { skipCovers: true }).catch(() => ({ common: null }));
  const nameIn = (text: unknown) => (typeof text === "string" ? cleanName(text) : "");
  const year = [common?.originalyear, common?.year].find((each) => /^[12]\d{3}$/.test(`${each}`));
  const isrc = nameIn(common?.isrc?.[0]).toUpperCase().replace(/[- ]/g, "");
  const tags = {
    title: nameIn(common?.title),
    artist: nameIn(common?.artist) || nameIn(common?.albumartist) || nameIn(common?.composer?.[0]),
    year,
    isrc: ISRC.test(isrc) && isrc,
  };
  return Object.fromEntries(Object.entries(tags).filter(([, value]) => value));
}
