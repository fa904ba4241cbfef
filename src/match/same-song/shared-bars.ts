// Versions by the shapes of their bars, which is all that an audit keeps of its training set.

/** Two works are versions of one song when this share of the smaller one's shapes is in the other. */
const VERSION_SHARE = 0.5;
/** Below this many distinct shapes, sharing half of them proves nothing. */
const VERSION_SHAPES = 4;

/**
 * For each wanted shape, how many songs hold it, counting versions of one song once.
 * `shapes` has the low 32 bits of each work's.
 */
export function songsHolding(
  shapes: readonly Uint32Array[],
  wanted: readonly number[],
): Map<number, number> {
  const holders = new Map(wanted.map((shape) => [shape >>> 0, new Set<Uint32Array>()]));
  for (const work of shapes) for (const shape of work) holders.get(shape)?.add(work);
  return new Map(wanted.map((shape) => [shape, countSongs([...holders.get(shape >>> 0)!])]));
}

/** Past this many songs a bar is common property, and the rest are counted as they come. */
const MOST_COMPARED = 200;

function countSongs(works: Uint32Array[]): number {
  const songs: Set<number>[] = [];
  for (const [i, work] of works.entries()) {
    if (songs.length === MOST_COMPARED) return songs.length + works.length - i;
    const own = [...new Set(work)];
    const isVersion = (song: Set<number>) =>
      own.filter((shape) => song.has(shape)).length >=
      Math.max(
        VERSION_SHARE * Math.min(own.length, song.size),
        Math.min(VERSION_SHAPES, Math.max(own.length, song.size)),
      );
    if (!songs.some(isVersion)) songs.push(new Set(own));
  }
  return songs.length;
}
