// What lies among music, and is passed over without a word.
import { NotMusicError, PlaceholderError } from "../base/errors.ts";
import {
  isNamedAsData,
  isNamedAsMusic,
  isNamedAsSound,
  isNamedAsText,
} from "../formats/extensions.ts";
import type { Entry } from "./entry.ts";

export const BEATS_FILE = "beat_midi.txt";
/** MuseScore 4 keeps a score's style in this file, and a part's in one of the part's name. */
export const STYLE_FILE = "score_style.mss";

/** Left by operating systems, version control, a killed `writeWhole`, or the unpacking of a score. */
const CLUTTER = /^(\._.*|\..*\.\d+\.part|__MACOSX|\.git|\.DS_Store|META-INF|.*\.mss)$/;

/** Whether a file or folder of this name is never a work, nor holds any. */
export const isClutter = (name: string): boolean => name === BEATS_FILE || CLUTTER.test(name);

/** A file that is not music is reported only if the user, or its own name, says that it should be. */
export function isStray(error: unknown, { id, named }: Pick<Entry, "id" | "named">): boolean {
  if (
    !(error instanceof NotMusicError) ||
    named ||
    isNamedAsMusic(id.replace(/\.gz$/i, "")) ||
    isNamedAsData(id) ||
    isNamedAsSound(id)
  )
    return false;
  return !(error instanceof PlaceholderError && isNamedAsText(id));
}
