// The reports of `audit` and `motifs`.

import { InputError } from "../../../base/errors.ts";
import type { AuditOptions } from "../../../commands/audit/index.ts";
import type { Audit } from "../../../commands/audit/result.ts";
import { type Copy, isWritten } from "../../../commands/audit/summary.ts";
import type { Motifs, MotifsOptions } from "../../../commands/motifs.ts";
import { writtenGrid } from "../../../music/grid.ts";
import { partsIn } from "../../../music/layers.ts";
import type { Work } from "../../../sources/load.ts";
import { auditOriginality, auditScope, auditVerdict, cardRows } from "../../audit.ts";
import { melodyText } from "../../motifs.ts";
import { plural } from "../../text.ts";
import { bars } from "../../words.ts";
import type { AuditReport, MotifsReport } from "../model.ts";
import { namedOf, packClip, packSpan, packTune } from "../pack.ts";
import { shownPiece } from "./copied-pieces.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";
import { withPart, worksOf } from "./works.ts";

const charted = ({ sameKey, anyKey, melody }: NonNullable<Audit["human"]>) => ({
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
  const copiedPieces = result.copiedPieces.filter(isWritten);
  const heard = result.copiedPieces
    .filter((copy) => !isWritten(copy))
    .map(
      (copy) =>
        `${copy.work} (${bars(copy.place)}) copies ${copy.source} (${bars(copy.sourcePlace)}); compare plays them.`,
    );
  const { copies, mostCopied, human, grid, promptBars, candidates } = result;
  const listed = [...copies, ...copiedPieces];
  const pieceOf = await worksOf(
    generated,
    listed.map(({ work }) => work),
    options,
  );
  const sourceOf = await worksOf(
    options.train,
    listed.map(({ source }) => source),
    options,
  );
  const barred = ({ work: id, barlines }: Copy): Work => {
    const work = pieceOf(id);
    return barlines
      ? { ...work, song: { ...work.song, grid: writtenGrid(work.song.piece) } }
      : work;
  };
  const clip = (work: Work, from: number, to: number) =>
    packClip(work, from, to, partsIn(work.song, { layer: "all", drums: !!result.drums }));
  const searched = { promptBars, withMelody: !!result.melodicMatches };
  return {
    kind: "audit",
    title: `Audit of ${plural(result.pieces, "generated piece")}`,
    finding: auditVerdict(result),
    notices: options.notices ?? [],
    scope: [...auditScope(result), ...heard],
    originality: auditOriginality(result),
    card: cardRows(result),
    model: charted(result),
    human: human && charted(human),
    grid,
    copiedPieces: copiedPieces.map((copy) => {
      const shown = shownPiece(copy, pieceOf(copy.work), sourceOf(copy.source), searched);
      if (shown) return shown;
      throw new InputError(`${copy.work} or ${copy.source} has changed since the audit`);
    }),
    // The source may have been barred in another way, so it comes with a bar more on each side.
    copies: copies.map((copy) => ({
      ...copy,
      ours: clip(barred(copy), copy.bar, copy.bar),
      theirs: clip(sourceOf(copy.source), Math.max(copy.sourceBar - 1, 0), copy.sourceBar + 1),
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
  options: MotifsOptions & ReportOptions = {},
): Promise<MotifsReport> {
  const workOf = await worksOf(
    sources,
    results.map(({ work }) => work),
    options,
  );
  const songs = results.map((result) => {
    const { bars, repeats, clusters, phrases } = result;
    const work = withPart(workOf(result.work), options.part);
    return {
      tune: packTune(work),
      melody: melodyText(result),
      bars,
      repeats,
      phrases: phrases.map((phrase) => ({
        ...phrase,
        occurrences: phrase.occurrences.map((span) => packSpan(work.song, span)),
      })),
      clusters: clusters.map((cluster) => ({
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
    provenance: await provenanceOf({ Part: options.part }, { Songs: sources }, options),
  };
}
