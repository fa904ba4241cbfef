import { InputError } from "../../../base/errors.ts";
import type { RunOptions } from "../../../base/run.ts";
import { joinId, splitId } from "../../../base/work-id.ts";
import { select } from "../../../match/query.ts";
import { loadWorks } from "../../../sources/works.ts";
import type { PackedTune } from "../model.ts";
import { packTune } from "../pack.ts";

/** A song as the web app shows it before any search. */
export interface Preview {
  readonly tune: PackedTune;
  /** Its number in its file, if that is a tunebook, and the tunes there that can be read. */
  readonly number?: number;
  readonly tunes: readonly { number: number; title: string }[];
  /** Why that melody was chosen. */
  readonly reason: string;
  readonly tuneful: boolean;
  /** The pitched parts. */
  readonly parts: readonly { number: number; name: string; notes: number }[];
  readonly repairs: readonly string[];
}

/** The melody that a search would take from a file: from its `tune`th work, and from one `part`. */
export async function preview(
  source: string,
  options: RunOptions & { tune?: number; part?: string },
): Promise<Preview> {
  const works = await loadWorks([source], { ...options, recordings: true });
  const { tune, part } = options;
  const work =
    tune && works.length > 1 ? works.find(({ id }) => id === joinId(source, tune)) : works[0];
  if (!work) throw new InputError(`${source} has no tune ${tune} that can be read`);
  const song = select(work, { part }, {});
  const numberOf = (id: string) => (splitId(id).path === source ? splitId(id).number : undefined);
  return {
    tune: packTune({ ...work, song }),
    number: numberOf(work.id),
    repairs: song.piece.repairs,
    reason: song.melody.reason,
    tuneful: song.melody.tuneful,
    parts: song.piece.parts.flatMap(({ name, notes, drums }, i) =>
      drums ? [] : [{ number: i + 1, name, notes: notes.length }],
    ),
    tunes: works.flatMap(({ id, song }) => {
      const number = numberOf(id);
      return number ? [{ number, title: song.piece.title }] : [];
    }),
  };
}
