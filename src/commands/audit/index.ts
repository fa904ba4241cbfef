import { InputError } from "../../base/errors.ts";
import { type Random, seededRandom } from "../../base/random.ts";
import type { QueueOptions, RunOptions } from "../../base/run.ts";
import { againstPeople, type Showing } from "../../originality/against-people.ts";
import { countOf } from "../../originality/bars.ts";
import { PASSAGE_BARS, piecesWith, runsOf } from "../../originality/copies.ts";
import { type Figures, figuresOf, type Point, type ScoredBar } from "../../originality/figures.ts";
import { type Asked, scoredBarsOf } from "../../originality/scored-bars.ts";
import { type Cutting, shapesOf, type Views } from "../../originality/sides.ts";
import { tokeniserOf } from "../../originality/tokenised.ts";
import { mapWorks } from "../../sources/works.ts";
import { Queries, settle } from "./queries.ts";
import type { Audit, BarFigures, BarRow, SetFigures } from "./result.ts";
import { type AuditFound, searchTraining, type ViewFound } from "./search.ts";
import { evidenceOf, runShares } from "./summary.ts";
import { cutScored } from "./tasks.ts";
import { type MelodicMatch, strongMatches } from "./tunes.ts";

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
  /** How many copies, runs and sources to list. Default: 10. */
  readonly top?: number;
  /** Also give a row for every generated bar. */
  readonly perBar?: boolean;
  readonly seed?: number;
  /** A SOURCE of the true continuations, each named as the generated piece that it goes with. */
  readonly reference?: string;
  /** A CSV file with the columns work, bar and perplexity, from the model itself. */
  readonly perplexity?: string;
}

/** The measure's own grid, on which nothing need be rounded. */
const TWELFTHS = 12;

interface Judged<Figures> {
  readonly figures: Figures;
  /** In the same key and then, if searched, in any key. */
  readonly scored: ScoredBar[][];
  /** Of the last of those. */
  readonly resampled: Point[];
}

function judgeView(asked: Asked[], found: ViewFound, random: Random): Judged<BarFigures> {
  const motifBase = found.motifBars / found.bars;
  const scored = found.matches.map((matches) => scoredBarsOf(asked, matches, motifBase));
  const [sameKey, anyKey] = scored.map((bars) => figuresOf(bars, motifBase, random));
  const figures = { bars: scored[0]!.length, sameKey: sameKey!.figures, anyKey: anyKey?.figures };
  return { figures, scored, resampled: (anyKey ?? sameKey)!.resampled };
}

/** The melody's search stops at any nearest bar, which says nothing about motifs. */
const withoutMotifs = (figures: Figures): Figures => ({
  ...figures,
  morr: null,
  intervals: { ...figures.intervals, morr: null },
  byRepeats: [],
});

function judgeSet(
  asked: Views<Asked>[],
  found: AuditFound,
  tunes: (MelodicMatch & { piece: number })[] | undefined,
  random: Random,
): Judged<SetFigures> & Showing {
  const merged = judgeView(
    asked.map((piece) => piece.merged),
    found.merged,
    random,
  );
  const melodies = asked.flatMap((piece) => piece.melody ?? []);
  const melody = melodies.some(countOf)
    ? judgeView(melodies, found.melody!, random).figures
    : undefined;
  const pieces = asked.filter((piece) => countOf(piece.merged)).length;
  const runs = runsOf(merged.scored.at(-1)!);
  const withRuns = piecesWith(runs, PASSAGE_BARS);
  const copying = new Set([...withRuns, ...(tunes ?? []).map(({ piece }) => piece)]).size;
  return {
    ...merged,
    pieces,
    copying,
    figures: {
      ...merged.figures,
      pieces,
      melody: melody && {
        bars: melody.bars,
        sameKey: withoutMotifs(melody.sameKey),
        anyKey: withoutMotifs(melody.anyKey!),
      },
      melodicShare: tunes && tunes.length / pieces,
      passageShare: copying / pieces,
      runShares: runShares(runs, pieces),
    },
  };
}

function rowsOf([sameKey, anyKey]: ScoredBar[][], pieces: string[], works: string[]): BarRow[] {
  return sameKey!.map((same, i) => {
    const { piece, bar, notes, source, shift } = anyKey?.[i] ?? same;
    const nearest = source && { source: works[source.work]!, sourceBar: source.bar, shift };
    return {
      work: pieces[piece]!,
      bar,
      notes,
      sameKey: same.originality,
      anyKey: anyKey?.[i]?.originality,
      ...nearest,
    };
  });
}

async function auditBars(generated: readonly string[], options: AuditOptions): Promise<Audit> {
  const { promptBars = 0, candidates, grid, top = 10, barlines } = options;
  const anyKey = options.keys !== "same";
  const queries = new Queries();
  const read = async (
    sources: readonly string[],
    cutting: Cutting,
    promptBars: number,
    name: string,
  ) => {
    const stage = `Reading the ${name} set`;
    const cuts = await mapWorks(
      sources,
      cutScored,
      { ...cutting, promptBars },
      { ...options, stage },
    );
    return { cuts, pieces: cuts.map((cut) => queries.ask(cut)) };
  };

  const forced = grid && grid !== TWELFTHS ? tokeniserOf([], grid) : undefined;
  const model = await read(
    generated,
    { withMelody: anyKey, tokeniser: forced },
    promptBars,
    "generated",
  );
  if (!model.cuts.some(({ merged }) => countOf(merged)))
    throw new InputError(`no generated piece has notes after bar ${promptBars}`);
  const tokeniser =
    grid === TWELFTHS
      ? undefined
      : tokeniserOf(
          model.cuts.map(({ traces }) => traces),
          grid,
        );
  const cutting = { withMelody: anyKey, tokeniser, barlines };
  if (tokeniser && !forced) {
    options.onNotice?.(
      `The generated notes lie on ${tokeniser.steps} steps a beat, so all music is compared on that grid.`,
    );
  }
  const human = options.human?.length ? await read(options.human, cutting, 0, "human") : undefined;

  const unannotated = { file: new Set<number>(), notes: new Set<number>() };
  for (const { origin, merged } of [...model.cuts, ...(human?.cuts ?? [])]) {
    if (origin !== "annotation")
      for (const shape of shapesOf(merged)) unannotated[origin].add(shape);
  }
  const found = await searchTraining(
    options.train,
    { queries: queries.sets(anyKey), cutting: { ...cutting, unannotated }, anyKey, candidates },
    options,
    anyKey,
  );
  const tunes = anyKey
    ? await strongMatches(
        [model.cuts, human?.cuts ?? []],
        found.collection ?? options.train,
        options,
      )
    : [];
  const random = seededRandom(options.seed ?? 1);
  const ours = judgeSet(settle(model.pieces, found), found, tunes[0], random);
  const theirs = human && judgeSet(settle(human.pieces, found), found, tunes[1], random);
  const pieces = model.cuts.map(({ id }) => id);
  const { bars, motifBars } = found.merged;
  return {
    ...ours.figures,
    training: { works: found.works.length, bars, motifShare: motifBars / bars },
    grid: tokeniser?.steps,
    promptBars,
    candidates,
    human: theirs?.figures,
    againstPeople: theirs && againstPeople(ours, theirs, random),
    ...evidenceOf(ours.scored.at(-1)!, { pieces, ...found }, top),
    melodicMatches: tunes[0]?.slice(0, top).map(({ piece: _, ...match }) => match),
    perBar: options.perBar ? rowsOf(ours.scored, pieces, found.works) : undefined,
  };
}

export async function audit(generated: readonly string[], given: AuditOptions): Promise<Audit> {
  // A pipe gives its bytes once, and the training set may be read twice.
  const options = { pipes: new Map(), ...given };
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
