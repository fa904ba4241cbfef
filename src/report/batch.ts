// A batch of queries as one row for each, the worst first: for the terminal, the page and the app.
import type { Unchecked } from "../base/account.ts";
import type { Decided } from "../commands/decisions.ts";
import type { Scan } from "../commands/scan.ts";
import type { WorkSpan } from "../match/explain/passage.ts";
import { LEVELS, type Level } from "../match/score/significance.ts";
import { howChecked } from "./account.ts";
import { count, plural } from "./text.ts";
import { clock, type Expected } from "./words.ts";

type Timed = Pick<WorkSpan, "fromSeconds" | "toSeconds">;

export interface BatchHit extends Decided, Expected {
  readonly level: Level;
  readonly earlierFile?: true;
  readonly passages: readonly {
    readonly kind: string;
    readonly ignored?: boolean;
    readonly query: Timed;
    readonly source: Timed;
  }[];
}

/** The worst first. A track is `cleared` when all its hits are. */
const STATES = ["same", "strong", "possible", "unchecked", "partial", "cleared", "chance"] as const;
export type State = (typeof STATES)[number];

export const STATE_NAMES: Record<State, string> = {
  same: "same",
  strong: "strong",
  possible: "possible",
  unchecked: "not checked",
  partial: "in part",
  cleared: "cleared",
  chance: "no hit",
};

export interface Track<Hit extends BatchHit> {
  readonly query: string;
  readonly state: State;
  /** Its worst hit that is not cleared; failing that, its worst. */
  readonly hit?: Hit;
  /** How many other hits it has. */
  readonly more: number;
  readonly gap?: Unchecked;
  readonly bySoundAlone?: true;
  /** Its place among the results. A file that could not be read has none. */
  readonly scan?: number;
}

export const isOpen = ({ level, decision }: BatchHit): boolean =>
  level !== "chance" && decision !== "cleared";

/** At one level, what is new comes before what is being followed up. */
const worseFirst = (a: BatchHit, b: BatchHit) =>
  +isOpen(b) - +isOpen(a) ||
  LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level) ||
  +!b.decision - +!a.decision;

export const leadingHit = <Hit extends BatchHit>(hits: readonly Hit[]): Hit | undefined =>
  hits.filter(({ level }) => level !== "chance").sort(worseFirst)[0];

export function stateOf(hit: BatchHit | undefined, gap: Unchecked | undefined): State {
  if (hit && isOpen(hit)) return hit.level;
  if (gap) return gap.partial ? "partial" : "unchecked";
  return hit ? "cleared" : "chance";
}

export function tracksOf<Hit extends BatchHit>(
  scans: readonly (Pick<Scan, "query" | "bySoundAlone"> & { readonly hits: readonly Hit[] })[],
  unchecked: readonly Unchecked[],
): Track<Hit>[] {
  const gaps = new Map(
    unchecked.filter(({ side }) => side === "query").map((gap) => [gap.work, gap]),
  );
  const tracks = scans.map(({ query, hits, bySoundAlone }, scan): Track<Hit> => {
    const [hit, gap] = [leadingHit(hits), gaps.get(query)];
    const more = hits.filter((other) => other !== hit && other.level !== "chance").length;
    gaps.delete(query);
    return { query, state: stateOf(hit, gap), hit, more, gap, bySoundAlone, scan };
  });
  for (const [query, gap] of gaps)
    tracks.push({ query, state: stateOf(undefined, gap), more: 0, gap });
  return tracks.sort(
    (a, b) =>
      STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
      (a.hit && b.hit ? worseFirst(a.hit, b.hit) || a.hit.expect - b.hit.expect : 0),
  );
}

/** Such as "3 of 19 tracks have a hit beyond chance." What was not checked is said apart. */
export function batchFinding(tracks: readonly Track<BatchHit>[]): string {
  const open = tracks.filter(({ hit }) => hit && isOpen(hit)).length;
  const cleared = tracks.filter(({ hit }) => hit).length - open;
  const checked = tracks.filter(
    ({ state, scan }) => scan !== undefined && state !== "unchecked",
  ).length;
  const all = `${plural(checked, "track")}${checked < tracks.length ? " checked" : ""}`;
  const has = (number: number) => (number > 1 ? "have" : "has");
  if (!checked) return "No track could be checked.";
  const found = `${open ? count(open) : "None"} of ${all} ${has(open)} a hit`;
  return cleared
    ? `${found} that is not cleared; ${count(cleared)} ${has(cleared)} only cleared hits.`
    : `${found} beyond chance.`;
}

/** How far a track was checked, where that was not in full and by every method. */
export function limitOf({ gap, hit, bySoundAlone }: Track<BatchHit>): string {
  if (gap) return hit ? `${howChecked(gap).toLowerCase()}: ${gap.reason}` : gap.reason;
  return bySoundAlone && !hit ? "by sound alone: no melody was compared" : "";
}

const timesOf = ({ fromSeconds = 0, toSeconds = 0 }: Timed) =>
  `${clock(fromSeconds)}–${clock(toSeconds)}`;

/** What a hit shares, and when in each work. */
export function sharedIn({
  identical,
  passages,
}: BatchHit): [kind: string, ours: string, theirs: string] {
  const best = passages.find(({ ignored }) => !ignored);
  if (identical) return ["identical", "all", "all"];
  return best ? [best.kind, timesOf(best.query), timesOf(best.source)] : ["melody", "", ""];
}

/** What a reader must know of a hit besides its likeness. */
export const remarksOn = ({
  earlierFile,
  decision,
  note,
  lapsed,
}: Omit<BatchHit, "passages">): string[] =>
  [
    earlierFile && "an earlier file at this path",
    [decision, note].filter(Boolean).join(": "),
    lapsed && "changed since its decision",
  ].filter((remark): remark is string => !!remark);
