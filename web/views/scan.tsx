// A query's hits, to sort and filter. Each opens into its comparison.

import { useMemo, useState } from "preact/hooks";
import { LEVELS, type Level, reaches } from "../../src/match/score/significance.ts";
import { remarksOn } from "../../src/report/batch.ts";
import type { ScanReport, ShownHit, ShownScan } from "../../src/report/html/model.ts";
import { NEAREST, scanFinding } from "../../src/report/scan-words.ts";
import { count, plural } from "../../src/report/text.ts";
import { bars, exactness, pairFinding, searchOdds, shortOdds } from "../../src/report/words.ts";
import { unpack } from "../music/tune.ts";
import { useWidth } from "../parts/hooks.ts";
import { Row } from "../parts/row.tsx";
import { Choice, isNamed, LEVEL_NAMES, LevelBadge, Search, SongName } from "../parts/small.tsx";
import {
  Boxes,
  RULER,
  type Scale,
  STRIP_HEIGHT,
  Strip,
  scaleOf,
  uncounted,
} from "../parts/timeline.tsx";
import { Batch } from "./batch.tsx";
import { Pair, Uncounted } from "./comparison.tsx";
import { Decide, decided, decidedFinding, SaveDecisions, useDecisions } from "./decisions.tsx";

const FAR = Number.MAX_SAFE_INTEGER;
const notesOf = ({ passages }: ShownHit) => passages.reduce((sum, { notes }) => sum + notes, 0);
const startOf = ({ passages }: ShownHit) => passages[0]?.query.from ?? FAR;

const ORDERS = {
  "Strongest first": (a, b) =>
    LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level) || b.score - a.score,
  "Most notes shared": (a, b) => notesOf(b) - notesOf(a),
  "Place in the song": (a, b) => startOf(a) - startOf(b),
  "Earliest year": (a, b) => (a.tune.year ?? FAR) - (b.tune.year ?? FAR),
  Name: (a, b) => a.tune.name.localeCompare(b.tune.name),
} satisfies Record<string, (a: ShownHit, b: ShownHit) => number>;
type Order = keyof typeof ORDERS;

/** The most passages that shade the query's strip; more would only blacken it. */
const MOST_SHADED = 10;

function QueryStrip({ scan: { query, hits } }: { scan: ShownScan }) {
  const [ref, width] = useWidth();
  const tune = unpack(query.tune);
  const x = scaleOf(tune, width);
  const spans = hits
    .filter(({ level }) => level !== "chance")
    .flatMap(({ passages }) => passages.filter(({ ignored }) => !ignored))
    .slice(0, MOST_SHADED)
    .map((passage) => passage.query);
  return (
    <div ref={ref}>
      <svg
        class="timeline song-a"
        viewBox={`0 0 ${width} ${STRIP_HEIGHT + RULER}`}
        role="img"
        aria-label="The song from start to end, shaded where hits lie"
      >
        <Strip tune={tune} x={x}>
          <Boxes spans={uncounted(query)} x={x} class="uncounted" />
          <Boxes spans={spans} x={x} class="span one-of-many" />
        </Strip>
      </svg>
    </div>
  );
}

interface RowProps {
  readonly scan: ShownScan;
  readonly hit: ShownHit;
  readonly rank: number;
  /** Time in the query as a percentage. */
  readonly x: Scale;
}

function HitRow({ scan, hit, rank, x }: RowProps) {
  const [best] = hit.passages;
  const isNarrowed = (scan.query.bars ?? scan.query.time ?? scan.query.part) !== undefined;
  const path = (spans: readonly { from: number; to: number }[]) =>
    spans.map(({ from, to }) => `M${x(from)} 0H${x(to)}V1H${x(from)}z`).join("");
  const counted = hit.passages.filter(({ ignored }) => !ignored).map(({ query }) => query);
  const cells = (
    <>
      <SongName named={hit.tune} after={remarksOn(decided(scan, hit)).join(" · ")} />
      <LevelBadge {...hit} />
      <span class="figure">{shortOdds(hit)}</span>
      <span class="where">
        <svg class="song-a" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">
          <path class="ignored" d={path(hit.passages.map(({ query }) => query))} />
          <path class="repeat" d={path(counted.flatMap(({ repeats }) => repeats))} />
          <path d={path(counted)} />
        </svg>
        <small>
          {best ? bars(best.query) : hit.identical ? "all of it" : "no one passage"}
          {hit.passages.length > 1 && ` and ${count(hit.passages.length - 1)} more`}
          {best && exactness(best) && `; ${count(best.exactRun)} notes note for note`}
        </small>
      </span>
    </>
  );
  return (
    <Row
      kind="hit"
      rank={rank}
      cells={cells}
      startsOpen={scan.hits.length === 1 && hit === scan.hits[0]}
    >
      <p class="verdict">
        {pairFinding(hit, "A", "B", isNarrowed ? { query: scan.query } : undefined)}{" "}
        {!hit.identical && searchOdds(hit)}
      </p>
      {hit.level !== "chance" && scan.content && <Decide scan={scan} hit={hit} />}
      <Pair query={scan.query} hit={hit} others={scan} />
    </Row>
  );
}

const HitsHead = () => (
  <div class="row hit head" aria-hidden="true">
    <span />
    <span>Work: open one to see and hear it</span>
    <span>Level</span>
    <span class="figure">By chance</span>
    <span class="where">Where in A</span>
  </div>
);

function Nearest({ scan }: { scan: ShownScan }) {
  const x = useMemo(() => scaleOf(unpack(scan.query.tune), 100), [scan]);
  return (
    <section class="nearest">
      <h3>Nearest, but within chance</h3>
      <p class="quiet">{NEAREST}</p>
      <HitsHead />
      <ol class="rows" aria-label="Nearest works">
        {scan.nearest.map((hit, i) => (
          <HitRow key={hit.tune.work} scan={scan} hit={hit} rank={scan.hits.length + i + 1} x={x} />
        ))}
      </ol>
    </section>
  );
}

function Hits({ scan }: { scan: ShownScan }) {
  const [order, setOrder] = useState<Order>("Strongest first");
  const [least, setLeast] = useState<Level>("chance");
  const [text, setText] = useState("");
  const x = useMemo(() => scaleOf(unpack(scan.query.tune), 100), [scan]);
  const shown = scan.hits
    .map((hit, i) => ({ hit, rank: i + 1 }))
    .filter(({ hit }) => reaches(hit.level, least) && isNamed(hit.tune, text))
    .sort((a, b) => ORDERS[order](a.hit, b.hit));
  const dated = scan.hits.some(({ tune }) => tune.year !== undefined);
  const orders = (Object.keys(ORDERS) as Order[]).filter(
    (each) => dated || each !== "Earliest year",
  );
  const levelText = (level: Level) =>
    level === "chance" ? "All" : `${LEVEL_NAMES[level]}${level === "same" ? "" : " or more"}`;
  return (
    <>
      {shown.length < scan.hits.length && (
        <p class="printed filtered">
          A filter is in force, so {count(shown.length)} of {plural(scan.hits.length, "hit")} are
          listed. Level: {levelText(least).toLowerCase()}.{text && ` Name: “${text}”.`}
        </p>
      )}
      <div class="controls" hidden={scan.hits.length < 3}>
        <Search label="Find" value={text} onChange={setText} />
        <Choice
          label="Level"
          value={least}
          options={LEVELS.map((level) => [level, levelText(level)])}
          onChange={setLeast}
        />
        <Choice
          label="Sort by"
          value={order}
          options={orders.map((each) => [each, each])}
          onChange={setOrder}
        />
        <span class="quiet" role="status">
          {count(shown.length)} of {plural(scan.hits.length, "work")} listed
        </span>
      </div>
      <HitsHead />
      <ol class="rows" aria-label="Hits">
        {shown.map(({ hit, rank }) => (
          <HitRow key={hit.tune.work} scan={scan} hit={hit} rank={rank} x={x} />
        ))}
      </ol>
      <p class="quiet wide-only">
        “By chance” is how often a search of this size finds so good a match in unrelated music.
      </p>
    </>
  );
}

const Track = ({ scan, top }: { scan: ShownScan; top: number }) => (
  <>
    {scan.level && (
      <p class="verdict">
        {scanFinding(
          scan,
          scan.hits.map((hit) => decided(scan, hit)),
          top,
        )}
      </p>
    )}
    <div class="overview">
      <SongName song={0} named={scan.query.tune} />
      <QueryStrip scan={scan} />
    </div>
    <Uncounted query={scan.query} />
    {scan.hits.length > 0 && <Hits scan={scan} />}
    {scan.nearest.length > 0 && <Nearest scan={scan} />}
  </>
);

export function ScanView({ report }: { report: ScanReport }) {
  useDecisions();
  const { scans, top, unchecked = [] } = report;
  const first = scans[0]!;
  const isBatch =
    scans.length > 1 ||
    unchecked.some(({ work, side }) => side === "query" && work !== first.query.tune.work);
  const searched = scans.reduce((most, scan) => Math.max(most, scan.searched), 0);
  return (
    <>
      <h2 class="finding">{decidedFinding(report)}</h2>
      {isBatch ? (
        <>
          <p class="verdict">
            {plural(searched, "work")} searched. This clears nothing outside them.
          </p>
          <SaveDecisions report={report} />
          <Batch report={report} details={(scan) => <Track scan={scan} top={top} />} />
        </>
      ) : (
        <>
          <Track scan={first} top={top} />
          <SaveDecisions report={report} />
        </>
      )}
    </>
  );
}
