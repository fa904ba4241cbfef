// Versions among the works that hold one passage, by the seeds of their melodies.

/** Two melodies are taken for versions of one song when the cosine of their seeds reaches this. */
const VERSION_COSINE = 0.3;

/** The passage's own seeds are left out, since every holder has those. */
export function areVersions(a: Set<number>, b: Set<number>, passage: Set<number>): boolean {
  let shared = 0;
  for (const seed of a) if (b.has(seed) && !passage.has(seed)) shared++;
  const rest = ({ size }: Set<number>) => Math.max(size - passage.size, 0);
  return shared >= VERSION_COSINE * Math.sqrt(rest(a) * rest(b)) && !rest(a) === !rest(b);
}
