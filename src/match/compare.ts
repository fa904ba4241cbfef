// One comparison, of songs that are already read. `compare` and the browser's entry both end here.
import type { BarRange } from "../music/excerpt.ts";
import type { Method } from "./method.ts";
import { methodFor } from "./methods.ts";
import {
  discount,
  type Ignored,
  isNarrowed,
  type NamedSong,
  type Notices,
  type Selection,
  select,
} from "./query.ts";
import { type Verdict, verdictOn } from "./verdict.ts";

export interface PairSelection extends Selection {
  /** Only these bars of the source. With `bars` too, the best alignment is given even at `chance`. */
  readonly sourceBars?: BarRange;
  /** Only this part of the source. */
  readonly sourcePart?: string;
}

export interface Comparison extends Verdict {
  readonly query: string;
  readonly source: string;
  /** What was compared of each work, where that was not all of it. */
  readonly selected?: { readonly query: Selection; readonly source: Selection };
  readonly method: string;
  /** The music that `expect` rests on. */
  readonly background: string;
  readonly ignored: Ignored[];
  /** Those of the two works in which no part looks like a tune. */
  readonly tuneless: string[];
}

export async function comparePair(
  method: Method,
  ours: NamedSong,
  theirs: NamedSong,
  free: readonly NamedSong[],
  options: PairSelection & Notices,
): Promise<Comparison> {
  const song = select(ours, options, options);
  const selected = {
    query: { bars: options.bars, part: options.part },
    source: { bars: options.sourceBars, part: options.sourcePart },
  };
  const source = select(theirs, selected.source, options);
  method = await methodFor(method, [song, source]);
  const { query, ignored } = (await discount([song], free))[0]!;
  const similarity = method.score(await method.prepare(query), await method.prepare(source));
  const always = Boolean(options.bars && options.sourceBars);
  return {
    query: ours.id,
    source: theirs.id,
    ...(await verdictOn(method, query, source, similarity, similarity.chance, { always })),
    ...((isNarrowed(selected.query) || isNarrowed(selected.source)) && { selected }),
    method: method.name,
    background: method.background,
    ignored,
    tuneless: [
      ...(song.melody.tuneful ? [] : [ours.id]),
      ...(source.melody.tuneful ? [] : [theirs.id]),
    ],
  };
}
