/** One of each set of songs whose notes, as `keyOf` spells them, are equal: the first. */
export function withoutExactCopies<T>(songs: readonly T[], keyOf: (song: T) => string): T[] {
  const seen = new Set<string>();
  return songs.filter((song) => seen.size < seen.add(keyOf(song)).size);
}
