// `audit --perplexity`: PPLr from the perplexities that a user's own model gives to bars.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { CsvError, parse } from "csv-parse/sync";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { repeatsOfWork, type WorkRepeats } from "../../experiments/motifs/repeats.ts";
import { naming } from "../../files/disk-errors.ts";
import type { Estimate } from "../../originality/estimate.ts";
import {
  type PhrasePerplexity,
  perplexityRatio,
  phrasePerplexityRatio,
} from "../../originality/perplexity.ts";
import { mapWorks } from "../../sources/works.ts";

export interface ReportedRatio {
  readonly bars: number;
  /** Null without both motifs and bars that are played once. */
  readonly pplr: Estimate | null;
  /** The same, by how often the melody's phrase in each bar is stated. */
  readonly phrasePplr: Estimate | null;
}

export interface ReportedFigures {
  readonly training: ReportedRatio;
  /** Of the human set, which the model never saw. Only the gap between the two is memory. */
  readonly unseen?: ReportedRatio;
}

interface Row {
  readonly line: number;
  readonly work: string;
  readonly bar: number;
  readonly perplexity: number;
}

interface Known extends WorkRepeats {
  readonly set: "training" | "unseen";
}

const HEADER = ["work", "bar", "perplexity"];

function readRows(path: string): Row[] {
  try {
    return parse<Row, Record<string, string>>(readFileSync(path), {
      bom: true,
      trim: true,
      skip_empty_lines: true,
      record_delimiter: ["\r\n", "\n", "\r"],
      columns(header) {
        const names = header.map((name) => name.toLowerCase());
        if (HEADER.every((name) => names.includes(name))) return names;
        throw new InputError(
          `its first line must name the columns ${HEADER.join(",")}, with commas`,
        );
      },
      on_record({ work, bar, perplexity }, { lines: line }) {
        if (!/^\d+(\.0*)?$/.test(bar!))
          throw new InputError(`line ${line}: "${bar}" is not a bar's number`);
        if (!(Number(perplexity) >= 1 && Number(perplexity) < Infinity)) {
          throw new InputError(
            `line ${line}: "${perplexity}" is not a perplexity, which is e to the mean loss and at least 1`,
          );
        }
        return { line, work: work!, bar: Number(bar), perplexity: Number(perplexity) };
      },
    });
  } catch (error) {
    throw error instanceof CsvError ? new InputError(error.message) : error;
  }
}

/** Finds a work by its path, or by as much of the path's end as tells it from the others. */
function finder(works: readonly Known[]): (row: Row) => Known | undefined {
  const byEnding = new Map<string, Known[]>();
  const steps = (path: string) => path.split(/[\\/]/);
  for (const work of works) {
    const path = steps(resolve(work.id));
    for (const from of path.keys()) {
      const ending = path.slice(from).join("/");
      if (!byEnding.get(ending)?.push(work)) byEnding.set(ending, [work]);
    }
  }
  return ({ work: name, line }) => {
    const [work, other] =
      byEnding.get(steps(resolve(name)).join("/")) ?? byEnding.get(steps(name).join("/")) ?? [];
    if (other)
      throw new InputError(`line ${line}: ${name} could be either ${work!.id} or ${other.id}`);
    return work;
  };
}

export async function ratioFromFile(
  path: string,
  options: RunOptions & { readonly train: readonly string[]; readonly human?: readonly string[] },
): Promise<ReportedFigures> {
  const rows = naming(path, () => readRows(path));
  async function read(sources: readonly string[], set: Known["set"]): Promise<Known[]> {
    // The audit itself names the files that cannot be read.
    const quiet = { ...options, onSkip: undefined };
    const works = await mapWorks(sources, repeatsOfWork, undefined, quiet);
    return works.map((work) => ({ ...work, set }));
  }
  const training = await read(options.train, "training");
  const find = finder(
    options.human?.length ? [...training, ...(await read(options.human, "unseen"))] : training,
  );

  const bars: Record<Known["set"], PhrasePerplexity[]> = { training: [], unseen: [] };
  const strays = rows.filter((row) => {
    const work = naming(path, () => find(row));
    const repeats = work?.bars.get(row.bar);
    const phraseRepeats = work?.phrases.get(row.bar);
    if (work && repeats) bars[work.set].push({ ...row, song: work.id, repeats, phraseRepeats });
    return !repeats;
  });
  if (!bars.training.length)
    throw new InputError(`${path}: no line names a bar of a training work`);
  if (strays.length) {
    const { line, work, bar } = strays[0]!;
    options.onNotice?.(
      `${path}: ${strays.length} of ${rows.length} lines name an unknown work or a bar without notes, and are left out. The first is line ${line}: ${work}, bar ${bar}.`,
    );
  }
  const ratioOf = (of: PhrasePerplexity[]) => ({
    bars: of.length,
    pplr: perplexityRatio(of),
    phrasePplr: phrasePerplexityRatio(of),
  });
  return {
    training: ratioOf(bars.training),
    unseen: bars.unseen.length ? ratioOf(bars.unseen) : undefined,
  };
}
