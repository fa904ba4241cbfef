// The one rule for whether two works are versions of one song. Their sketches settle most pairs. But a
// changed note breaks every n-gram around it, so two arrangements share few n-grams, though most of
// their notes lie in those that they do.
import { isRecording, type Song } from "../../music/song.ts";
import { areSame } from "../reprise.ts";
import { furtherSteps } from "../score/throughout.ts";
import { bestShares, isOneSong, type Relation, relationAt, relationOf } from "./relation.ts";
import { eachNgram, type Sketch, sketchOf, stepsOf } from "./sketch.ts";

/** Shares of a line's notes that lie in n-grams of the other line. */
const COVERED = { copies: 0.9, versions: 0.6, related: 0.25 };

const linesOf = ({ melody, grid }: Song) =>
  melody.lines.map(({ notes }) => {
    const steps = stepsOf(notes, grid);
    const further = furtherSteps(notes.length);
    const ngrams = new Set<number>();
    eachNgram(steps, (hash) => ngrams.add(hash), further);
    return { steps, further, ngrams, of: ngrams.size };
  });

type Line = ReturnType<typeof linesOf>[number];

/** Drones aside. */
function coverage({ steps }: Line, { ngrams, further }: Line): number {
  const [MISSED, FOUND] = [1, 2];
  const notes = new Uint8Array(steps.intervals.length + 1);
  const mark = (hash: number, first: number, last: number) => {
    if (ngrams.has(hash)) notes.fill(FOUND, first, last + 1);
    else notes[first] ||= MISSED;
  };
  eachNgram(steps, mark, further);
  return notes.filter((note) => note === FOUND).length / notes.filter(Boolean).length;
}

/** `bySketch` is what their sketches say. */
export function closerRelation(a: Song, b: Song, bySketch: Relation): Relation {
  if (bySketch === "copies" || [a, b].some(isRecording)) return bySketch;
  const shares = bestShares(linesOf(a), linesOf(b), (x, y) => [coverage(x, y), coverage(y, x)]);
  const relation = relationAt(shares, COVERED);
  if (isOneSong(relation)) return relation;
  // Ornaments break n-grams, but not an alignment.
  const isVersion =
    bySketch === "versions" || (Math.min(...shares) >= COVERED.related && areSame(a, b));
  return isVersion ? "versions" : relation;
}

export interface Sketched {
  readonly song: Song;
  readonly sketch: Sketch;
}

export const sketched = (song: Song): Sketched => ({ song, sketch: sketchOf(song) });

export function areVersions(a: Sketched, b: Sketched): boolean {
  const bySketch = relationOf(a.sketch, b.sketch);
  return (
    isOneSong(bySketch) ||
    (bySketch !== "none" && isOneSong(closerRelation(a.song, b.song, bySketch)))
  );
}
