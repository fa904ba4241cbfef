import { InputError } from "../../../base/errors.ts";
import type { RunOptions } from "../../../base/run.ts";
import { joinId, splitId } from "../../../base/work-id.ts";
import { select } from "../../../match/query.ts";
import { loadWorks } from "../../../sources/works.ts";
import type { Preview } from "../model.ts";
import { packTune } from "../pack.ts";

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
  return {
    tune: packTune({ ...work, song }),
    reason: song.melody.reason,
    tuneful: song.melody.tuneful,
    parts: song.piece.parts.flatMap(({ name, notes, drums }, i) =>
      drums ? [] : [{ number: i + 1, name, notes: notes.length }],
    ),
    tunes: works.flatMap(({ id, song }) => {
      const number = splitId(id).path === source && splitId(id).number;
      return number ? [{ number, title: song.piece.title }] : [];
    }),
  };
}
