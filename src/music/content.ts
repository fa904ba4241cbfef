// What a work holds, whatever its file is called and whatever its tags say.
import { Digest } from "../base/digest.ts";
import type { Song } from "./song.ts";

/** Equal for works with the very same notes, or the very same sound. Nothing where too little is kept to tell. */
export function contentOf({ piece }: Pick<Song, "piece">): string | undefined {
  const { recording, parts } = piece;
  if (recording?.digest) return recording.digest;
  const sounding = parts.filter(({ notes }) => notes.length);
  if (!sounding.length) return undefined;
  const digest = new Digest();
  for (const { notes, drums } of sounding) {
    digest.add(Float64Array.of(notes.length, +drums, recording?.seconds ?? 0));
    digest.add(notes.onset).add(notes.duration).add(notes.pitch);
  }
  return digest.text;
}
