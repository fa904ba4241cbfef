// A batch's tracks, one row for each and the worst first. A row opens into that track's scan.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { howChecked } from "../../src/report/account.ts";
import {
  isOpen,
  leadingHit,
  limitOf,
  remarksOn,
  STATE_NAMES,
  sharedIn,
  stateOf,
  type Track,
} from "../../src/report/batch.ts";
import type { ScanReport, ShownHit, ShownScan } from "../../src/report/html/model.ts";
import { shownTracks } from "../../src/report/html/shown-scans.ts";
import { count, plural } from "../../src/report/text.ts";
import { capital, shortOdds } from "../../src/report/words.ts";
import { Row } from "../parts/row.tsx";
import { Check, Search } from "../parts/small.tsx";
import { decided, decidedScans } from "./decisions.tsx";

interface Props {
  readonly report: ScanReport;
  readonly details: (scan: ShownScan) => ComponentChildren;
}

function cellsOf(track: Track<ShownHit>, hit: ShownHit | undefined) {
  const { query, gap, more } = track;
  const state = stateOf(hit, gap);
  const [kind, ours, theirs] = hit ? sharedIn(hit) : [];
  const remarks = [
    hit && shortOdds(hit) && `by chance: ${shortOdds(hit)}`,
    more > 0 && plural(more, "more hit"),
    ...(hit ? remarksOn(hit) : []),
    limitOf(track),
  ];
  return (
    <>
      <bdi class="name">{query}</bdi>
      <span class={`level ${state}`}>{capital(STATE_NAMES[state])}</span>
      <span class="best">
        {hit && <bdi>{hit.tune.name}</bdi>}
        <small>{remarks.filter(Boolean).join(" · ")}</small>
      </span>
      <span class="shared">
        {kind}
        {ours && !hit!.identical && (
          <small>
            {ours} ↔ {theirs}
          </small>
        )}
      </span>
    </>
  );
}

export function Batch({ report, details }: Props) {
  const [text, setText] = useState("");
  const [onlyOpen, setOnlyOpen] = useState(false);
  // Rows keep their places while decisions are made.
  const tracks = useMemo(() => shownTracks(decidedScans(report), report.unchecked ?? []), [report]);
  const rows = tracks.flatMap((track, i) => {
    const scan = report.scans[track.scan!];
    const hit = scan && leadingHit(scan.hits.map((each) => decided(scan, each)));
    const names = `${track.query} ${hit?.tune.name ?? ""}`.toLowerCase();
    if (!names.includes(text.trim().toLowerCase())) return [];
    if (onlyOpen && !(track.gap || (track.hit && isOpen(track.hit)))) return [];
    return (
      <Row
        key={track.query}
        kind="track"
        rank={i + 1}
        cells={cellsOf(track, hit)}
        startsOpen={false}
      >
        {scan ? (
          details(scan)
        ) : (
          <p class="verdict">
            {howChecked(track.gap!)}: {track.gap!.reason}.
          </p>
        )}
      </Row>
    );
  });
  return (
    <>
      {rows.length < tracks.length && (
        <p class="printed filtered">
          A filter is in force, so {count(rows.length)} of {plural(tracks.length, "track")} are
          listed.
        </p>
      )}
      <div class="controls" hidden={tracks.length < 8}>
        <Search label="Track" value={text} onChange={setText} />
        <Check checked={onlyOpen} onChange={setOnlyOpen}>
          Only those that need attention
        </Check>
      </div>
      <div class="row track head" aria-hidden="true">
        <span />
        <span>Track: open one for its hits</span>
        <span>Level</span>
        <span>Best hit</span>
        <span>Shares, in the track ↔ in the hit</span>
      </div>
      <ol class="rows" aria-label="Tracks">
        {rows}
      </ol>
    </>
  );
}
