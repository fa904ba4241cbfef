// Whether two works are versions of one song, by long n-grams of their lines and of all their notes.
import type { Song } from "../../music/song.ts";
import { areSame } from "../reprise.ts";
import { coverage, gramsOf, type LineGrams, resemblance, sketchOf, textureOf } from "./ngrams.ts";

const TEXTURE_SKETCH = 48;

export const textureSketch = (song: Song): Uint32Array => sketchOf(textureOf(song), TEXTURE_SKETCH);

/**
 * How two works stand to each other. `copies` agree throughout and `versions` for the most part;
 * `holds` means that the first has most of the second's tune, and much besides.
 */
export type Relation = "copies" | "versions" | "holds" | "isHeld" | "related" | "none";

/** Shares of a line's notes that the other line has. */
const COVERAGE = { copies: 0.9, versions: 0.6, related: 0.25 };
/** Jaccard indices of all the notes' grams. */
const TEXTURE = { copies: 0.9, versions: 0.5 };
/** A line of fewer distinct grams is too plain to tell a song by. Beside the tune, it takes more. */
const LEAST_GRAMS = { melodies: 20, accompanying: 80 };

/** How much of each is in the other, for the best pair of lines that includes a melody. */
function bestCoverage(ours: LineGrams[], theirs: LineGrams[]): [number, number] {
  let best: [number, number] = [0, 0];
  for (const [i, a] of ours.entries()) {
    for (const [j, b] of theirs.slice(0, i ? 1 : undefined).entries()) {
      if (Math.min(a().all.size, b().all.size) < LEAST_GRAMS[i + j ? "accompanying" : "melodies"])
        continue;
      const shares: [number, number] = [coverage(a, b), coverage(b, a)];
      if (shares[0] * shares[1] > best[0] * best[1]) best = shares;
    }
  }
  return best;
}

/** What is compared of a song. `texture` is from `textureSketch`, so the song needs only its lines. */
export function comparable(song: Song, texture: Uint32Array) {
  return { song, texture, lines: song.melody.lines.map(({ notes }) => gramsOf(notes, song.grid)) };
}

export type Comparable = ReturnType<typeof comparable>;

export function relationOf(a: Comparable, b: Comparable): Relation {
  const texture = resemblance(a.texture, b.texture, TEXTURE_SKETCH);
  const [ours, theirs] = bestCoverage(a.lines, b.lines);
  const both = Math.min(ours, theirs);
  if (texture >= TEXTURE.copies || both >= COVERAGE.copies) return "copies";
  if (Math.max(ours, theirs) >= COVERAGE.copies && both < COVERAGE.versions) {
    return ours < theirs ? "holds" : "isHeld";
  }
  if (texture >= TEXTURE.versions || both >= COVERAGE.versions) return "versions";
  // Ornaments break grams, but not an alignment.
  if (both >= COVERAGE.related && areSame(a.song, b.song)) return "versions";
  if (Math.max(ours, theirs) >= COVERAGE.versions) return ours < theirs ? "holds" : "isHeld";
  return both >= COVERAGE.related ? "related" : "none";
}
