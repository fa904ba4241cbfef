// An audit for the terminal.
import { uncheckedIn } from "../base/account.ts";
import type { AnyAudit, Audit } from "../commands/audit/result.ts";
import { uncheckedLines } from "./account.ts";
import { auditScope, auditVerdict, eachVerdict } from "./audit-words.ts";
import { eachRows, modelCard, provenanceIn, provenanceLines } from "./model-card.ts";
import { table } from "./table.ts";
import { bars, copiedNotes, shortOdds } from "./words.ts";

const signed = (shift: number) => (shift > 0 ? `+${shift}` : String(shift));

/** Nothing, without rows. */
const listed = (title: string, head: string[], rows: (string | number)[][], align = "") =>
  rows.length ? `${title}\n${table([head, ...rows], align)}` : "";

const closest = ({ copies = [] }: Partial<Pick<Audit, "copies">>) =>
  listed(
    "Closest bars. One bar proves little, least of all a thin one or one that many songs hold.",
    ["Originality", "Notes", "Piece", "Bar", "Source", "Bar", "Shift", "Songs"],
    copies.map((copy) => [
      copy.originality.toFixed(2),
      copy.notes,
      copy.work,
      copy.bar,
      copy.source,
      copy.sourceBar,
      signed(copy.shift),
      copy.songs,
    ]),
    "rrlrlrrr",
  );

const passages = (results: readonly AnyAudit[]) =>
  listed(
    "Copied passages",
    ["Piece", "Where", "Source", "Where", "Part", "Shift", "In common", "By chance"],
    results
      .flatMap(({ copiedPieces }) => copiedPieces.flatMap(({ passages }) => passages))
      .map((copy) => [
        copy.work,
        bars(copy.place),
        copy.source,
        bars(copy.sourcePlace),
        copy.sourcePlace.part,
        signed(copy.semitones),
        copiedNotes(copy),
        shortOdds(copy),
      ]),
    "lllllrll",
  );

const leaks = ({ humanLeaks = [] }: AnyAudit) =>
  listed(
    "Left out of the human set, as versions of training works",
    ["Human piece", "Training work"],
    humanLeaks.map(({ work, source }) => [work, source]),
  );

function gaps(results: readonly AnyAudit[]): string[] {
  const unchecked = uncheckedIn(results);
  const isWithheld = results.some(({ againstPeople }) => againstPeople?.withheld);
  const hint = `--allow-unchecked ${unchecked.length} gives a verdict on the rest.`;
  return [...uncheckedLines(unchecked), ...(isWithheld ? [hint] : [])];
}

const paragraphs = (...all: string[]) => all.filter(Boolean).join("\n\n");

export const auditText = (result: AnyAudit): string =>
  paragraphs(
    [auditVerdict(result), ...gaps([result]), ...auditScope(result)].join("\n"),
    passages([result]),
    leaks(result),
    closest(result),
    modelCard(result),
  );

/** For `--each`. */
export function eachText(results: readonly AnyAudit[]): string {
  const { rows, notes } = eachRows(results);
  return paragraphs(
    [eachVerdict(results), ...gaps(results)].join("\n"),
    table(rows, "lrrrrrrr".slice(0, rows[0]!.length - +!!results[0]!.againstPeople)),
    notes.join("\n"),
    passages(results),
    leaks(results[0]!),
    provenanceLines(provenanceIn(results)),
  );
}
