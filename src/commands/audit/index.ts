import { seededRandom } from "../../base/random.ts";
import type { QueueOptions, RunOptions } from "../../base/run.ts";
import { passagesAgainstPeople } from "../../originality/against-people.ts";
import { likeForLike } from "../../originality/like-for-like.ts";
import { judgeSet, rowsOf } from "./judge.ts";
import { examine } from "./passages.ts";
import { Queries, settle } from "./queries.ts";
import { readPieces } from "./read.ts";
import type { Audit } from "./result.ts";
import { searchTraining } from "./search.ts";
import { barsIn, copiesOf, mostCopied, runOf } from "./summary.ts";

export interface AuditOptions extends RunOptions, QueueOptions {
  /** The SOURCEs that the model was trained on. */
  readonly train: readonly string[];
  /** Human music that it was not trained on, as the yardstick. */
  readonly human?: readonly string[];
  /** So many bars at the start of each generated piece are not scored. */
  readonly promptBars?: number;
  /** "same" gives only the paper's own figures, and is much quicker. Default: "any". */
  readonly keys?: "same" | "any";
  /** Use the paper's Algorithm 2 with this K, in place of the exact search. */
  readonly candidates?: number;
  /** Steps a quarter to compare on. Default: the generated set's own grid, if it has one. */
  readonly grid?: number;
  /** How many bars, runs and sources to list; `copiedPieces` has all. Default: 10. */
  readonly top?: number;
  /** Also give a row for every generated bar. */
  readonly perBar?: boolean;
  readonly seed?: number;
  /** A SOURCE of the true continuations, each named as the generated piece that it goes with. */
  readonly reference?: string;
  /** A CSV file with the columns work, bar and perplexity, from the model itself. */
  readonly perplexity?: string;
}

async function auditBars(generated: readonly string[], options: AuditOptions): Promise<Audit> {
  const { promptBars = 0, candidates, top = 10 } = options;
  const { model, human, leftOut, cutting } = await readPieces(generated, options);
  const all = [...model, ...human];
  const queries = new Queries();
  const asked = all.map((cut) => queries.ask(cut));
  const tunes = all.flatMap(({ tune }) => tune ?? []);
  const job = {
    queries: queries.sets(cutting.withMelody),
    pieces: all.map(({ layers }) => layers),
    tunes,
    cutting,
    anyKey: options.keys !== "same",
    candidates,
  };
  const found = await searchTraining(options.train, job, options);

  const matches = new Map(tunes.map((tune, i) => [tune, found.matches[i]]));
  const examined = await Promise.all(
    all.map((cut, i) =>
      examine(cut, found.sightings[i]!, matches.get(cut.tune!), found.works.length),
    ),
  );
  const settled = settle(asked, found);
  const random = seededRandom(options.seed ?? 1);
  const judge = (from: number, to?: number) =>
    judgeSet(settled.slice(from, to), examined.slice(from, to), found, random);
  const ours = judge(0, model.length);
  const theirs = human.length ? judge(model.length) : undefined;
  const scored = ours.scored.at(-1)!;
  const own = examined.slice(0, model.length);
  const copiedPieces = own
    .flatMap(({ copy }) => copy ?? [])
    .sort((a, b) => barsIn(b) - barsIn(a) || b.notes - a.notes);
  const pieces = model.map(({ id }, i) => ({
    work: id,
    barlines: settled[i] === asked[i] ? undefined : ("file" as const),
  }));
  const { bars, motifBars } = found.merged;
  return {
    ...ours.figures,
    ...leftOut,
    drums: cutting.drums || undefined,
    training: { works: found.works.length, bars, motifShare: motifBars / bars || 0 },
    grid: cutting.tokeniser?.steps,
    promptBars,
    candidates,
    human: theirs?.figures,
    againstPeople: theirs && {
      ...passagesAgainstPeople(ours, theirs, random),
      ...likeForLike(scored, ours.resampled, theirs.scored.at(-1)!, random),
    },
    copiedPieces,
    runs: copiedPieces.slice(0, top).map(runOf),
    mostCopied: mostCopied(copiedPieces).slice(0, top),
    copies: copiesOf(scored, pieces, found, top),
    melodicMatches: cutting.withMelody
      ? own
          .flatMap(({ melodic }) => melodic ?? [])
          .sort((a, b) => a.expect - b.expect)
          .slice(0, top)
      : undefined,
    perBar: options.perBar
      ? rowsOf(
          ours.scored,
          model.map(({ id }) => id),
          found.works,
        )
      : undefined,
  };
}

/** `pipes` is needed for a piped set, which may be read twice. */
export async function audit(generated: readonly string[], options: AuditOptions): Promise<Audit> {
  // These come first, so that a mistake in their files is reported before the long search.
  const perplexity = options.perplexity
    ? await (await import("./perplexity.ts")).ratioFromFile(options.perplexity, options)
    : undefined;
  const quality = options.reference
    ? await (await import("./reference.ts")).scoreAgainstReference(
        generated,
        options.reference,
        options,
      )
    : undefined;
  return { ...(await auditBars(generated, options)), quality, perplexity };
}
