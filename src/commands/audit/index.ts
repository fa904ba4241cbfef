import { InputError } from "../../base/errors.ts";
import { type Random, seededRandom } from "../../base/random.ts";
import { DEFAULT_TOP, type QueueOptions, type RunOptions } from "../../base/run.ts";
import { describeMethods, mediumOf, methodsOf } from "../../match/methods.ts";
import { STRONG } from "../../match/score/significance.ts";
import { passagesAgainstPeople } from "../../originality/against-people.ts";
import { countOf } from "../../originality/bars.ts";
import { likeForLike } from "../../originality/like-for-like.ts";
import type { QueryHits } from "../scan.ts";
import { judgeBars, judgePassages, rowsOf } from "./judge.ts";
import { type Examined, examine } from "./passages.ts";
import { Queries, settle } from "./queries.ts";
import { readPieces } from "./read.ts";
import { type Audit, NEEDS_BARS, type RecordingAudit } from "./result.ts";
import { type AuditFound, searchTraining } from "./search.ts";
import { barsIn, copiesOf, isWritten, mostCopied, runOf } from "./summary.ts";
import type { Cut } from "./tasks.ts";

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

/** A piece's matches that are kept: enough for its best by each method. */
const SOURCES = 3;

type AskedPiece = { id: string; asked: ReturnType<Queries["ask"]> };

/** The figures of bars, for the model's written pieces and for any human ones. */
function barFigures(
  sets: AskedPiece[][],
  found: AuditFound,
  options: AuditOptions,
  random: Random,
) {
  const [model, human] = sets.map((set) =>
    settle(
      set.map(({ asked }) => asked),
      found,
    ),
  );
  const ours = judgeBars(model!, found, random);
  const theirs = human!.some(({ merged }) => countOf(merged))
    ? judgeBars(human!, found, random)
    : undefined;
  const scored = ours.scored.at(-1)!;
  const pieces = sets[0]!.map(({ id, asked }, i) => ({
    work: id,
    barlines: model![i] === asked ? undefined : ("file" as const),
  }));
  const ids = pieces.map(({ work }) => work);
  return {
    model: {
      ...ours.figures,
      copies: copiesOf(scored, pieces, found, options.top ?? DEFAULT_TOP),
      perBar: options.perBar ? rowsOf(ours.scored, ids, found.works) : undefined,
    },
    human: theirs?.figures,
    against: theirs && likeForLike(scored, ours.resampled, theirs.scored.at(-1)!, random),
  };
}

async function scanOf(
  { id, query }: Cut,
  { copy, verdict }: Examined,
  searched: number,
): Promise<QueryHits> {
  return {
    query: id,
    hits: [{ work: copy!.source, ...verdict! }],
    nearest: [],
    searched,
    ...(await describeMethods(methodsOf(), mediumOf(query), "recording")),
    ignored: [],
    tuneful: query.melody.tuneful,
  };
}

async function auditPieces(
  generated: readonly string[],
  options: AuditOptions,
): Promise<Audit | RecordingAudit> {
  const { promptBars = 0, candidates, top = DEFAULT_TOP } = options;
  const { model, human, leftOut, cutting } = await readPieces(generated, options);
  const barFlag = (["candidates", "grid"] as const).find((name) => options[name]);
  if (barFlag && !model.some(({ bars }) => bars))
    throw new InputError(`--${barFlag} needs written bars, which recordings lack`);
  const queries = new Queries();
  const sets = [model, human].map((set) =>
    set.flatMap(({ id, bars }) => (bars ? { id, asked: queries.ask(bars) } : [])),
  );
  const all = [...model, ...human];
  const search = {
    methods: methodsOf().filter((method) => cutting.withMelody || method !== "melody"),
    queries: all.map(({ query }) => query),
    top: SOURCES,
    mostExpect: STRONG,
  };
  const job = {
    bars: queries.sets(cutting.withMelody),
    search,
    cutting,
    anyKey: options.keys !== "same",
    candidates,
  };
  const found = await searchTraining(options.train, job, options);

  const examined = await examine(all, search, found.searched, options);
  const own = examined.slice(0, model.length);
  const ours = judgePassages(model, own, cutting.withMelody);
  const theirs = human.length
    ? judgePassages(human, examined.slice(model.length), cutting.withMelody)
    : undefined;
  const random = seededRandom(options.seed ?? 1);
  const ofBars =
    sets[0]!.length && found.works.length ? barFigures(sets, found, options, random) : undefined;
  const copiedPieces = own
    .flatMap(({ copy }) => copy ?? [])
    .sort((a, b) => barsIn(b) - barsIn(a) || b.notes - a.notes);
  const written = copiedPieces.filter(isWritten);
  const melodic = own.flatMap(({ melodic }) => melodic ?? []).sort((a, b) => a.expect - b.expect);
  const { bars, motifBars } = found.merged;
  const works = found.works.length + found.recordings;
  const heard = own.flatMap((each, i) =>
    each.copy && !isWritten(each.copy) ? scanOf(model[i]!, each, works) : [],
  );
  const common = {
    ...ours.figures,
    ...leftOut,
    training: { works, bars, motifShare: motifBars / bars || 0 },
    recordings: { pieces: model.length - sets[0]!.length, training: found.recordings },
    promptBars,
    human: theirs && { ...theirs.figures, ...ofBars?.human },
    againstPeople: theirs && { ...passagesAgainstPeople(ours, theirs, random), ...ofBars?.against },
    copiedPieces,
    runs: written.slice(0, top).map(runOf),
    mostCopied: mostCopied(written).slice(0, top),
    melodicMatches: cutting.withMelody ? melodic.slice(0, top) : undefined,
    scans: await Promise.all(heard),
  };
  if (!ofBars) return { ...common, needsBars: NEEDS_BARS };
  return {
    ...ofBars.model,
    ...common,
    drums: cutting.drums || undefined,
    grid: cutting.tokeniser?.steps,
    candidates,
  };
}

/** `pipes` is needed for a piped set, which may be read twice. */
export async function audit(
  generated: readonly string[],
  options: AuditOptions,
): Promise<Audit | RecordingAudit> {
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
  return { ...(await auditPieces(generated, options)), quality, perplexity };
}
