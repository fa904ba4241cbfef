// Changes of note values: what they cost, and which one a path's own gaps ask for.

import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD } from "../prepare/fields.ts";
import { aligner, type Path, type Taken } from "./aligner.ts";

/** In nats: most borrowings keep their note values. */
export const speedCost = (speed: number) => (speed === 0 ? 0 : 2);

export const steered = (path: Path): number => path.score - speedCost(path.speed);

/** The speed at which most of a path's gaps agree, where that is clearly not the one it assumed. */
function betterSpeed(query: EncodedLine, source: EncodedLine, path: Path): number | undefined {
  const votes = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  let commonest = path.speed + 8;
  for (let k = 1; k < path.query.length; k++) {
    const i = path.query[k]!;
    const j = path.source[k]!;
    const apart =
      query.records[i * RECORD + FIELD.gap + i - path.query[k - 1]! - 1]! -
      source.records[j * RECORD + FIELD.gap + j - path.source[k - 1]! - 1]!;
    if (Math.abs(apart) <= 8 && ++votes[apart + 8]! > votes[commonest]!) commonest = apart + 8;
  }
  return votes[commonest]! > votes[path.speed + 8]! + 2 ? commonest - 8 : undefined;
}

/** The path again at another speed, such as 3 to 2, if its own gaps ask for one and it scores more. */
export function retimed(
  query: EncodedLine,
  source: EncodedLine,
  path: Path,
  toll: number,
  taken?: Taken,
): Path {
  const speed = betterSpeed(query, source, path);
  if (speed === undefined) return path;
  const other = aligner().align(query, source, { shift: path.shift, speed }, toll, taken);
  return other.score > path.score ? other : path;
}
