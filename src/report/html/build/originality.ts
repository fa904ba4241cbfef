// The reports of `audit` and `motifs`.

import type { RunOptions } from "../../../base/run.ts";
import type { AuditOptions } from "../../../commands/audit/index.ts";
import type { Audit, SetFigures } from "../../../commands/audit/result.ts";
import type { Copy, Run } from "../../../commands/audit/summary.ts";
import type { Motifs } from "../../../commands/motifs.ts";
import { auditScope, auditVerdict, cardRows } from "../../audit.ts";
import { count, plural } from "../../text.ts";
import type { AuditReport, MotifsReport } from "../model.ts";
import { namedOf, packClip, packSpan, packTune } from "../pack.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";
import { worksOf } from "./works.ts";

/** So many bars of a run can be seen and heard. */
const BARS_OF_A_RUN = 8;
/** So many of a song's clusters of like bars can be heard. */
const CLUSTERS_HEARD = 8;

const NO_YARDSTICK = "People share bars too, and no human music was given as a yardstick.";

function auditFinding(result: Audit): string {
  if (result.human) return auditVerdict(result);
  const copying = Math.round(result.runShares[1] * result.pieces);
  const pieces = plural(result.pieces, "generated piece");
  return `${copying ? count(copying) : "None"} of ${pieces} ${copying > 1 ? "have" : "has"} a bar copied from the training set.`;
}

const charted = ({ sameKey, anyKey, melody }: SetFigures) => ({
  anyKey,
  sameKey,
  melody: melody?.anyKey,
});

/** The evidence for an audit. It takes the arguments that `audit` was given. */
export async function auditReport(
  result: Audit,
  generated: readonly string[],
  options: AuditOptions & ReportOptions,
): Promise<AuditReport> {
  const { copies, runs, mostCopied, human, grid, promptBars, candidates } = result;
  const pieceOf = await worksOf(
    generated,
    [...copies, ...runs].map(({ work }) => work),
    options,
  );
  const sources = [
    ...[...copies, ...runs].map(({ source }) => source),
    ...mostCopied.map(({ work }) => work),
  ];
  const sourceOf = await worksOf(options.train, sources, options);
  // A tokeniser may have moved the barlines, so the source comes with a bar more on each side.
  const clips = ({ work, bar, source, sourceBar }: Copy | Run, more: number) => ({
    ours: packClip(pieceOf(work), bar, bar + more),
    theirs: packClip(sourceOf(source), Math.max(sourceBar - 1, 0), sourceBar + more + 1),
  });
  return {
    kind: "audit",
    title: `Audit of ${plural(result.pieces, "generated piece")}`,
    finding: auditFinding(result),
    notices: options.notices ?? [],
    scope: [...auditScope(result), ...(human ? [] : [NO_YARDSTICK])],
    card: cardRows(result),
    model: charted(result),
    human: human && charted(human),
    grid,
    copies: copies.map((copy) => ({ ...copy, ...clips(copy, 0) })),
    runs: runs.map((run) => ({
      ...run,
      ...clips(run, Math.min(run.toBar - run.bar, BARS_OF_A_RUN - 1)),
    })),
    mostCopied: mostCopied.map(({ work, bars }) => ({ ...namedOf(sourceOf(work)), bars })),
    provenance: await provenanceOf(
      {
        Keys: options.keys ?? "any",
        "Prompt bars": promptBars,
        "Steps a beat": grid,
        Candidates: candidates,
        Seed: options.seed ?? 1,
      },
      { Generated: generated, "Training set": options.train, "Human music": options.human },
      options,
    ),
  };
}

/** The structure of each song. It takes the arguments that `motifs` was given. */
export async function motifsReport(
  results: readonly Motifs[],
  sources: readonly string[],
  options: RunOptions & ReportOptions = {},
): Promise<MotifsReport> {
  const workOf = await worksOf(
    sources,
    results.map(({ work }) => work),
    options,
  );
  const songs = results.map(({ work: id, bars, repeats, clusters, phrases }) => {
    const work = workOf(id);
    return {
      tune: packTune(work),
      bars,
      repeats,
      phrases: phrases.map((phrase) => ({
        ...phrase,
        occurrences: phrase.occurrences.map((span) => packSpan(work.song, span)),
      })),
      clusters: clusters.slice(0, CLUSTERS_HEARD).map((cluster) => ({
        bars: cluster.bars,
        clip: packClip(work, cluster.bars[0]!, cluster.bars[0]!),
      })),
    };
  });
  const name = songs.length > 1 ? plural(songs.length, "song") : songs[0]!.tune.name;
  const phrases = songs.reduce((sum, song) => sum + song.phrases.length, 0);
  return {
    kind: "motifs",
    title: `Motifs of ${name}`,
    finding: `${phrases ? plural(phrases, "phrase comes", "phrases come") : "No phrase comes"} back in ${songs.length > 1 ? name : `“${name}”`}.`,
    notices: options.notices ?? [],
    songs,
    provenance: await provenanceOf({}, { Songs: sources }, options),
  };
}
