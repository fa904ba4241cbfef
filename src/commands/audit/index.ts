import type { Accounted, Unchecked } from "../../base/account.ts";
import { InputError } from "../../base/errors.ts";
import { DEFAULT_TOP, type RunOptions } from "../../base/run.ts";
import { methodsOf } from "../../match/methods.ts";
import { STRONG, THROUGHOUT } from "../../match/score/significance.ts";
import {
  type PassagesAgainstPeople,
  passagesAgainstPeople,
} from "../../originality/against-people.ts";
import { coverageOf } from "../../search/coverage.ts";
import { Account } from "../../sources/account.ts";
import { noteIfPeakless } from "../compare.ts";
import {
  type Audited,
  barsAgainstPeople,
  judgeBars,
  judgePassages,
  lengthOf,
  tunelessIn,
} from "./judge.ts";
import type { AuditOptions } from "./options.ts";
import { examine } from "./passages.ts";
import { promptIn } from "./prompt.ts";
import { Queries } from "./queries.ts";
import { readPieces } from "./read.ts";
import { type AnyAudit, type ModelMeasures, NEEDS_BARS } from "./result.ts";
import { searchTraining } from "./search.ts";
import { copiesOf, listsOf, rowsOf } from "./summary.ts";

/** The most training works that are examined for one piece, by each method. */
const SOURCES = 50;
/** A human piece of so many bars that is all from one training work is an excerpt of it. */
const EXCERPT_BARS = 8;

/** The training work that a human piece is a version or an excerpt of. */
function leakOf({ cut, copy, versionOf }: Audited): string | undefined {
  const isExcerpt =
    copy &&
    copy.share >= THROUGHOUT &&
    copy.passages.every(({ source }) => source === copy.source) &&
    lengthOf(cut) >= EXCERPT_BARS;
  return isExcerpt ? copy.source : versionOf;
}

/** A copy may lie in what was not checked, so then there is no all-clear. */
function asChecked(verdict: PassagesAgainstPeople, unchecked: Unchecked[], allowed = 0) {
  const isClear = verdict.copies === "alike" || verdict.copies === "less";
  const gaps = unchecked.filter(({ side }) => side !== "human").length;
  return isClear && gaps > allowed
    ? ({ ...verdict, copies: "unclear", withheld: true } as const)
    : verdict;
}

async function measuresOf(sets: (readonly string[])[], options: AuditOptions) {
  const measures: ModelMeasures[] = [];
  if (options.perplexity && sets.length > 1)
    throw new InputError("--perplexity is of one model, so it does not go with --each");
  const perplexity = options.perplexity
    ? await (await import("./perplexity.ts")).ratioFromFile(options.perplexity, options)
    : undefined;
  for (const set of sets) {
    const quality = options.reference
      ? await (await import("./reference.ts")).scoreAgainstReference(
          set,
          options.reference,
          options,
        )
      : undefined;
    measures.push({ quality, perplexity });
  }
  return measures;
}

/** One search of the training set, for the pieces of every generated set and for the human ones. */
async function searchFor(sets: (readonly string[])[], account: Account<AuditOptions>) {
  const { options } = account;
  const { models, human, cutting } = await readPieces(sets, account);
  const cuts = [...models.flatMap(({ cuts }) => cuts), ...human];
  const queries = new Queries();
  const asked = cuts.map(({ bars }) => bars && queries.ask(bars));
  const search = {
    methods: methodsOf().filter((method) => cutting.withMelody || method !== "melody"),
    queries: cuts.map(({ query }) => query),
    top: SOURCES,
    mostExpect: STRONG,
  };
  const job = {
    bars: queries.sets(cutting.withMelody),
    search,
    cutting,
    anyKey: options.keys !== "same",
    candidates: options.candidates,
  };
  const found = await searchTraining(options.train, job, account.side("train"));
  const audited = (await examine(cuts, search, found.searched, options)).map(
    (examined, i): Audited => ({ ...examined, cut: cuts[i]!, asked: asked[i] }),
  );
  let next = 0;
  /** The next so many pieces, but for those that no method could compare with a training work. */
  const compared = (length: number, { onSkip }: RunOptions) =>
    Array.from({ length }, () => next++).flatMap((i) => {
      const { cut, copy } = audited[i]!;
      const { gap } = coverageOf(cut.query, search.methods, found.searched.results[i]!.kinds);
      noteIfPeakless({ id: cut.id, song: cut.query }, { onSkip });
      if (gap) onSkip?.({ work: cut.id, ...gap, ...(copy && { partial: true }) });
      return !gap || gap.partial || copy ? audited[i]! : [];
    });
  return {
    models: models.map((model) => ({
      ...model,
      set: compared(model.cuts.length, model.account.side("generated")),
    })),
    human: compared(human.length, account.side("human")),
    cutting,
    found,
  };
}

/** A result for each generated SOURCE or, without `each`, one for them all. */
export async function audit(
  generated: readonly string[],
  given: AuditOptions,
): Promise<AnyAudit[]> {
  const account = new Account(given);
  const { options } = account;
  const { candidates, top = DEFAULT_TOP, seed = 1, keys = "any", allowUnchecked } = options;
  const prompt = promptIn(options);
  const sets = options.each ? generated.map((source) => [source]) : [generated];
  // These come first, so that a mistake in their files is reported before the long search.
  const measures = await measuresOf(sets, options);
  const { models, human, cutting, found } = await searchFor(sets, account);
  const { withMelody, drums } = cutting;

  const humanLeaks = human.flatMap((piece) => {
    const source = leakOf(piece);
    return source ? { work: piece.cut.id, source } : [];
  });
  const hasHuman = !!options.human?.length;
  const unseen = human.filter((piece) => !leakOf(piece));
  const people = judgePassages(unseen, withMelody);
  const peoplesBars = judgeBars(unseen, found, seed + 1, drums);
  const { bars, motifBars } = found.merged;
  const works = found.works.length + found.recordings;
  const { kinds } = found.searched.results[0]!;
  const tuneless = kinds.unpitched + kinds.tuneless;
  const grid = cutting.tokeniser?.steps;
  const { train, reference, perplexity, promptBars, promptSeconds } = options;
  const shared = await account.close(
    {
      keys,
      promptBars,
      promptSeconds,
      grid,
      candidates,
      allowUnchecked: allowUnchecked || undefined,
      seed,
    },
    { train, human: options.human, reference, perplexity },
  );
  const own: Accounted[] = [];
  for (const { account, sources } of models)
    own.push(await account.close({}, { generated: sources }));

  return models.map(({ set, cuts, emptyPieces }, i): AnyAudit => {
    const unchecked = [...own[i]!.unchecked, ...shared.unchecked];
    const inputs = [...own[i]!.provenance.inputs, ...shared.provenance.inputs];
    const model = judgePassages(set, withMelody, prompt.promptSeconds);
    const ofBars = judgeBars(set, found, seed, drums);
    const theirs = ofBars && peoplesBars;
    const common = {
      generated: options.each ? generated[i] : undefined,
      ...model.figures,
      tuneless: tunelessIn(cuts),
      emptyPieces,
      unreadable: unchecked.length,
      ...prompt,
      training: { works, tuneless, bars, motifShare: motifBars / bars || 0 },
      recordings: { pieces: set.filter(({ asked }) => !asked).length, training: found.recordings },
      human: unseen.length ? { ...people.figures, ...theirs?.figures } : undefined,
      humanLeaks: hasHuman ? humanLeaks : undefined,
      againstPeople: hasHuman
        ? {
            ...asChecked(passagesAgainstPeople(model, people), unchecked, allowUnchecked),
            ...(theirs && barsAgainstPeople(ofBars, theirs, found, seed + 1)),
          }
        : undefined,
      ...listsOf(set, withMelody, top),
      ...measures[i],
      unchecked,
      provenance: { ...shared.provenance, inputs },
    };
    if (!ofBars) return { ...common, needsBars: NEEDS_BARS };
    return {
      ...ofBars.figures,
      ...common,
      copies: copiesOf(ofBars, found, top),
      perBar: options.perBar ? rowsOf(ofBars, found) : undefined,
      drums: drums || undefined,
      grid,
      candidates,
    };
  });
}
