// A reader's decisions on hits. They follow both works' content, so they outlast a new run in the app.
import { useEffect, useState } from "preact/hooks";
import type { Decided } from "../../src/commands/decisions.ts";
import { qualified } from "../../src/report/account.ts";
import { scanCsv } from "../../src/report/csv.ts";
import type { ScanReport, ShownHit, ShownScan } from "../../src/report/html/model.ts";
import { shownHeadline, shownTracks } from "../../src/report/html/shown-scans.ts";
import { count, plural } from "../../src/report/text.ts";
import { download } from "../parts/small.tsx";

const marks = new Map<string, Decided>();
const watchers = new Set<() => void>();
const keyOf = (scan: ShownScan, hit: ShownHit) => `${scan.content} ${hit.content}`;
const askFirst = (event: Event) => event.preventDefault();

function mark(key: string, decided: Decided): void {
  marks.set(key, { ...decided, lapsed: undefined });
  addEventListener("beforeunload", askFirst);
  for (const watcher of watchers) watcher();
}

/** Draws a view again whenever a decision is made. */
export function useDecisions(): void {
  const [, redraw] = useState({});
  useEffect(() => {
    const watcher = () => redraw({});
    watchers.add(watcher);
    return () => watchers.delete(watcher);
  }, []);
}

export const decided = (scan: ShownScan, hit: ShownHit): ShownHit => ({
  ...hit,
  ...marks.get(keyOf(scan, hit)),
});

export const decidedScans = ({ scans }: ScanReport): ShownScan[] =>
  scans.map((scan) => ({ ...scan, hits: scan.hits.map((hit) => decided(scan, hit)) }));

/** The headline, as the decisions now stand. */
export function decidedFinding(report: ScanReport): string {
  const [scans, unchecked] = [decidedScans(report), report.unchecked ?? []];
  return qualified(shownHeadline(scans, shownTracks(scans, unchecked)), unchecked);
}

/** For a file that is about to be saved, after which the page may be left. */
export function withDecisions(report: ScanReport): ScanReport {
  removeEventListener("beforeunload", askFirst);
  return { ...report, finding: decidedFinding(report), scans: decidedScans(report) };
}

export const hasDecisions = (): boolean => marks.size > 0;

/** The scan's CSV, with the works named as the page names them. */
export function decisionsCsv(report: ScanReport): string {
  const { scans, unchecked = [] } = withDecisions(report);
  return scanCsv(
    scans.map(({ query, content, hits }, i) => ({
      query: query.tune.work,
      content,
      hits: hits.map((hit) => ({ ...hit, work: hit.tune.work })),
      unchecked: i ? [] : [...unchecked],
    })),
  );
}

const CHOICES = [
  [undefined, "Undecided"],
  ["cleared", "Cleared"],
  ["follow up", "Follow up"],
] as const;

export function Decide({ scan, hit }: { scan: ShownScan; hit: ShownHit }) {
  const key = keyOf(scan, hit);
  const { decision, note } = decided(scan, hit);
  // An empty cell does not overrule an earlier file, so what was decided there can only be changed.
  const choices = CHOICES.filter(([value]) => value || !hit.decision);
  return (
    <fieldset class="controls decide" aria-label="Decision">
      {choices.map(([value, label]) => (
        <button
          key={label}
          type="button"
          aria-pressed={decision === value}
          onClick={() => mark(key, { decision: value, note })}
        >
          {label}
        </button>
      ))}
      <label class="field">
        <span>Note</span>
        <input
          type="text"
          value={note ?? ""}
          onInput={({ currentTarget }) => mark(key, { decision, note: currentTarget.value })}
        />
      </label>
    </fieldset>
  );
}

/** In a folder, a later file overrules an earlier by its name. */
const datedName = () =>
  `reprise-decisions-${new Date().toISOString().slice(0, 19).replace(/\D/g, "-")}.csv`;

export function SaveDecisions({ report }: { report: ScanReport }) {
  const pairs = report.scans.flatMap((scan) =>
    scan.hits.flatMap((hit) => (hit.level === "chance" ? [] : decided(scan, hit))),
  );
  if (!pairs.length) return null;
  const number = (said: Decided["decision"]) =>
    count(pairs.filter(({ decision }) => decision === said).length);
  return (
    <div class="controls">
      <span class="quiet" role="status">
        {plural(pairs.length, "hit")}: {number(undefined)} undecided, {number("follow up")} to
        follow up, {number("cleared")} cleared.
      </span>
      <button type="button" onClick={() => download(datedName(), "text/csv", decisionsCsv(report))}>
        Save the decisions
      </button>
    </div>
  );
}
