// The report of `audit`.

import { uncheckedIn } from "../../../base/account.ts";
import type { AuditOptions } from "../../../commands/audit/options.ts";
import type { AnyAudit, Audit, Copy, SetBarFigures } from "../../../commands/audit/result.ts";
import { writtenGrid } from "../../../music/grid.ts";
import { partsIn } from "../../../music/layers.ts";
import { shareInterval } from "../../../originality/against-people.ts";
import type { Work } from "../../../sources/load.ts";
import {
  auditCaveats,
  auditOriginality,
  auditScope,
  auditVerdict,
  eachVerdict,
} from "../../audit-words.ts";
import { cardRows, eachRows, modelCard, provenanceIn } from "../../model-card.ts";
import { plural } from "../../text.ts";
import type { AuditReport, ShownAudit, ShownBars } from "../model.ts";
import { namedOf, packClip } from "../pack.ts";
import { shownPassages } from "./copied-passages.ts";
import { accountedFor, type ReportOptions } from "./provenance.ts";
import { worksOf } from "./works.ts";

type WorkOf = (id: string) => Work;

const charted = ({ sameKey, anyKey, melody }: SetBarFigures) => ({
  anyKey,
  sameKey,
  melody: melody?.anyKey,
});

function shownBars(result: Audit, pieceOf: WorkOf, sourceOf: WorkOf): ShownBars {
  const barred = ({ work: id, barlines }: Copy): Work => {
    const work = pieceOf(id);
    return barlines
      ? { ...work, song: { ...work.song, grid: writtenGrid(work.song.piece) } }
      : work;
  };
  const clip = (work: Work, from: number, to: number) =>
    packClip(work, from, to, partsIn(work.song, { layer: "all", drums: !!result.drums }));
  const excerpts = result.againstPeople?.excerpts;
  return {
    originality: auditOriginality(result),
    model: charted(result),
    human: excerpts ? charted(excerpts) : undefined,
    grid: result.grid,
    // The source may have been barred in another way, so it comes with a bar more on each side.
    copies: result.copies.map((copy) => ({
      ...copy,
      ours: clip(barred(copy), copy.bar, copy.bar),
      theirs: clip(sourceOf(copy.source), Math.max(copy.sourceBar - 1, 0), copy.sourceBar + 1),
    })),
  };
}

async function shownAudit(
  result: AnyAudit,
  pieceOf: WorkOf,
  sourceOf: WorkOf,
): Promise<ShownAudit> {
  const { generated, passageShare, copiedPieces, pieces, mostCopied } = result;
  return {
    generated,
    finding: auditVerdict(result),
    scope: [...auditScope(result), ...auditCaveats(result)],
    copying: { value: passageShare, interval: shareInterval(copiedPieces.length, pieces) },
    card: cardRows(result),
    markdown: modelCard(result),
    passages: await shownPassages(result, pieceOf, sourceOf),
    mostCopied: mostCopied.map(({ work, bars }) => ({ ...namedOf(sourceOf(work)), bars })),
    bars: "needsBars" in result ? undefined : shownBars(result, pieceOf, sourceOf),
  };
}

/** The evidence for an audit. It takes the arguments that `audit` was given. */
export async function auditReport(
  results: readonly AnyAudit[],
  generated: readonly string[],
  options: AuditOptions & ReportOptions,
): Promise<AuditReport> {
  const listed = results.flatMap(({ copies = [], copiedPieces }) => [
    ...copies,
    ...copiedPieces.flatMap(({ passages }) => passages),
  ]);
  const idsOf = (role: "work" | "source") => listed.map((each) => each[role]);
  const pieceOf = await worksOf(generated, idsOf("work"), options);
  const sourceOf = await worksOf(options.train, idsOf("source"), options);
  const audits = [];
  for (const result of results) audits.push(await shownAudit(result, pieceOf, sourceOf));
  const first = results[0]!;
  const isEach = first.generated !== undefined;
  return {
    kind: "audit",
    title: `Audit of ${isEach ? plural(results.length, "set") : plural(first.pieces, "generated piece")}`,
    ...accountedFor(
      isEach ? eachVerdict(results) : auditVerdict(first),
      { unchecked: uncheckedIn(results), provenance: provenanceIn(results) },
      options,
    ),
    each: isEach ? { ...eachRows(results), human: first.human?.passageShare } : undefined,
    humanLeaks: first.humanLeaks ?? [],
    audits,
  };
}
