// The default method's part for sound: whether one recording is heard in another, whatever is in it.
import { DENSITY, emptyPeaks } from "../../music/peaks.ts";
import type { Song } from "../../music/song.ts";
import type { Method } from "../method.ts";
import { BACKGROUND_OF_RECORDINGS } from "../score/significance.ts";
import { explainSound } from "./explain.ts";
import { type SoundScore, scoreSound } from "./score.ts";
import { Sound } from "./sound.ts";

const prepare = ({ piece }: Song): Sound =>
  new Sound(piece.recording?.peaks ?? emptyPeaks(0, DENSITY.kept));

export const sameSound = {
  name: "reprise",
  background: BACKGROUND_OF_RECORDINGS,
  prepare,
  score: (query, source): SoundScore => scoreSound(query, source.asKept),
  explain(query, source, { scored } = {}) {
    const [ours, theirs] = [prepare(query), prepare(source).asKept];
    return explainSound(ours, theirs, scored ?? scoreSound(ours, theirs));
  },
} satisfies Method<Sound>;
