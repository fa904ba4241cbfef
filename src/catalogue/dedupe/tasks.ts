// The parts of `dedupe` that run on any thread.
import { areSame } from "../../match/reprise.ts";
import { noteCount } from "../../music/piece.ts";
import type { Work } from "../load.ts";
import { packSong, unpackSong } from "../store/record.ts";
import { coverage, gramsOf, type LineGrams, resemblance, sketchOf, textureOf } from "./grams.ts";

const SKETCH = { melody: 64, line: 24, texture: 48 };

/** What is compared of a work. */
export interface Likeness {
  readonly record: Uint8Array;
  readonly texture: Uint32Array;
}

export interface Fingerprint extends Likeness {
  readonly id: string;
  /** A sample of its grams, by which its versions are found. */
  readonly sample: Uint32Array;
  /** What makes a version the one to keep, the weightiest first. */
  readonly merits: number[];
}

export const fingerprintWork =
  () =>
  ({ id, song }: Work): Fingerprint => {
    const { piece, grid, melody } = song;
    const texture = sketchOf(textureOf(song), SKETCH.texture);
    const lines = melody.lines.flatMap(({ notes }, line) => [
      ...sketchOf(gramsOf(notes, grid)().all, line ? SKETCH.line : SKETCH.melody),
    ]);
    return {
      id,
      record: packSong(song, true),
      texture,
      sample: sketchOf([...lines, ...texture.subarray(0, SKETCH.line)], Infinity),
      merits: [+melody.tuneful, +!piece.repairs.length, noteCount(piece.parts), piece.parts.length],
    };
  };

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

function opened({ record, texture }: Likeness) {
  const song = unpackSong(record);
  return { song, texture, lines: song.melody.lines.map(({ notes }) => gramsOf(notes, song.grid)) };
}

function relationOf(a: ReturnType<typeof opened>, b: ReturnType<typeof opened>): Relation {
  const texture = resemblance(a.texture, b.texture, SKETCH.texture);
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

/** The task that tells how a work stands to each of its candidates. */
export const relateWorks =
  () =>
  ([work, ...candidates]: Likeness[]): Relation[] => {
    const ours = opened(work!);
    return candidates.map((each) => relationOf(ours, opened(each)));
  };
