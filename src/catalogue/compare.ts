import type { Method } from "../match/method.ts";
import { type Verdict, verdictOn } from "../match/verdict.ts";
import { InputError } from "../music/errors.ts";
import type { BarRange } from "../music/excerpt.ts";
import { loadMethod, type MethodName } from "./methods.ts";
import { discount, type Ignored, type Selection, select } from "./query.ts";
import type { RunOptions } from "./run.ts";
import { loadWorks, type Work } from "./works.ts";

export interface MatchOptions extends RunOptions, Selection {
  readonly method?: MethodName | Method;
  /** SOURCEs of material that is free to use: it is shown, but counts for nothing. */
  readonly ignore?: readonly string[];
}

export interface CompareOptions extends MatchOptions {
  readonly sourceBars?: BarRange;
  readonly sourcePart?: string;
}

export interface Comparison extends Verdict {
  readonly query: string;
  readonly source: string;
  readonly method: string;
  /** The music that `expect` rests on. */
  readonly background: string;
  readonly ignored: Ignored[];
  /** Those of the two works in which no part looks like a tune. */
  readonly tuneless: string[];
}

async function oneWork(source: string, options: RunOptions): Promise<Work> {
  const works = await loadWorks([source], options);
  if (works.length === 1) return works[0]!;
  throw new InputError(
    `${source} holds ${works.length} works. Name one, such as "${works[0]!.id}", or use scan.`,
  );
}

/** Compares two works. `a` is the query: the song that may have borrowed. */
export async function compare(
  a: string,
  b: string,
  options: CompareOptions = {},
): Promise<Comparison> {
  const method = await loadMethod(options.method);
  const [ours, theirs] = [await oneWork(a, options), await oneWork(b, options)];
  const song = select(ours, options, options);
  const source = select(theirs, { bars: options.sourceBars, part: options.sourcePart }, options);
  const { query, ignored } = (await discount([song], options.ignore, options))[0]!;
  const similarity = method.score(await method.prepare(query), await method.prepare(source));
  const always = Boolean(options.bars && options.sourceBars);
  return {
    query: ours.id,
    source: theirs.id,
    ...(await verdictOn(method, query, source, similarity, 1, { always })),
    method: method.name,
    background: method.background,
    ignored,
    tuneless: [
      ...(song.melody.tuneful ? [] : [ours.id]),
      ...(source.melody.tuneful ? [] : [theirs.id]),
    ],
  };
}
