// Whether a model copies: its bars beside human music's, and its copies beside their sources.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Figures } from "../../src/originality/figures.ts";
import type {
  AuditReport,
  ShownAudit,
  ShownBars,
  ShownCopied,
  ShownCopy,
} from "../../src/report/html/model.ts";
import { plural } from "../../src/report/text.ts";
import { bars, copiedNotes, shift } from "../../src/report/words.ts";
import { barLayers, passageLayers } from "../music/copy.ts";
import type { Layer } from "../music/layers.ts";
import { alone, together } from "../music/takes.ts";
import { Columns } from "../parts/columns.tsx";
import { usePlayer } from "../parts/hooks.ts";
import { Legend, Rolls } from "../parts/rolls.tsx";
import { Row } from "../parts/row.tsx";
import { Choice, PlayButton, SongName } from "../parts/small.tsx";
import { Card, SideBySide } from "./audit-figures.tsx";
import { Pair } from "./comparison.tsx";

const MEASURES = {
  anyKey: "All parts, in any key",
  sameKey: "All parts, in the same key",
  melody: "The melody, in any key",
} as const;
type Measure = keyof typeof MEASURES;

const MOST_REPEATS = 10;
const COUNTS = Array.from({ length: MOST_REPEATS }, (_, i) => i + 1);
/** A bar is a copy at an originality of this or less. */
const COPY = 0.2;

function shares({ histogram }: Figures): number[] {
  const total = histogram.reduce((a, b) => a + b);
  return histogram.map((bars) => bars / total);
}

const copiedShares = ({ byRepeats }: Figures) =>
  COUNTS.map((times) => byRepeats.find(({ repeats }) => repeats === times)?.copied);

function Charts({ report }: { report: ShownBars }) {
  const offered = (Object.keys(MEASURES) as Measure[]).filter((each) => report.model[each]);
  const [wanted, choose] = useState<Measure>();
  const measure = offered.find((each) => each === wanted) ?? offered[0]!;
  const [model, human] = [report.model[measure]!, report.human?.[measure]];
  const bins = model.histogram.length;
  return (
    <>
      {offered.length > 1 && (
        <div class="controls">
          <Choice
            label="Measure"
            value={measure}
            options={offered.map((each) => [each, MEASURES[each]])}
            onChange={choose}
          />
        </div>
      )}
      <div class="charts">
        <Columns
          title="How original are the bars?"
          note="The share of bars at each level. 0 is a copy of a training bar, and 1 has no note in common with any. Bars of very few notes count here, though they are copies by chance."
          axis={`Originality: ${MEASURES[measure].toLowerCase()}`}
          columns={model.histogram.map((_, i) => ({
            name: `originality ${i / bins} to ${(i + 1) / bins}`,
            label: i % 4 ? undefined : `${i / bins}`,
          }))}
          edges="1"
          shaded={[COPY * bins, "copies"]}
          model={shares(model)}
          human={human && shares(human)}
        />
        {measure !== "melody" && (
          <Columns
            title="Are repeated bars copied more?"
            note="The share of bars that are copies, by how often their nearest training bar is played in its own song."
            axis="Times the training bar is played"
            columns={COUNTS.map((times) => {
              const label = `${times}${times === MOST_REPEATS ? "+" : ""}`;
              return { name: times > 1 ? `played ${label} times` : "played once", label };
            })}
            model={copiedShares(model)}
            human={human && copiedShares(human)}
          />
        )}
      </div>
    </>
  );
}

function Beside({ layersOf }: { layersOf: () => [Layer, Layer] }) {
  // A row is drawn for one copy only, so its layers never change.
  const [layers] = useState(layersOf);
  const [a, b] = layers;
  const player = usePlayer(layers);
  return (
    <>
      <div class="controls">
        <PlayButton player={player} name="A" take={alone(a)} />
        <PlayButton player={player} name="B" take={alone(b, a)} />
        <PlayButton player={player} name="both" take={together(a, b)} primary />
        <span class="quiet">
          A is generated, and B is from the training set. A has it {shift(b)}
          {b.semitones !== 0 && ", and B is moved to match"}.
        </span>
      </div>
      <Rolls layers={layers} playing={player.now} />
      <Legend
        entries={[
          [{ kind: "equal" }, "In both"],
          [{ kind: "unmatched" }, "In only one"],
        ]}
      />
    </>
  );
}

interface ListProps<Item> {
  readonly title: string;
  readonly note: string;
  readonly items: readonly Item[];
  readonly evidence: (item: Item) => ComponentChildren;
  readonly describe: (item: Item) => Record<"ours" | "theirs" | "figure" | "gloss", string>;
}

function Copies<Item extends ShownCopy | ShownCopied>(props: ListProps<Item>) {
  if (!props.items.length) return null;
  return (
    <section>
      <h3>{props.title}</h3>
      <p class="quiet">{props.note}</p>
      <ol class="rows" aria-label={props.title}>
        {props.items.map((item, i) => {
          const { ours, theirs, figure, gloss } = props.describe(item);
          const cells = (
            <>
              <span>
                <SongName song={0} named={item.ours} after={ours} />
                <SongName
                  song={1}
                  named={"hit" in item ? item.hit.tune : item.theirs}
                  after={theirs}
                />
              </span>
              <span class="gloss">
                <b>{figure}</b> <small>{gloss}</small>
              </span>
            </>
          );
          return (
            <Row
              key={`${item.work} ${ours} ${item.source} ${theirs}`}
              kind="copy"
              rank={i + 1}
              cells={cells}
              startsOpen={i === 0}
            >
              {props.evidence(item)}
            </Row>
          );
        })}
      </ol>
    </section>
  );
}

const MostCopied = ({ works }: { works: ShownAudit["mostCopied"] }) => (
  <section>
    <h3>The training songs copied most</h3>
    <ol class="rows">
      {works.map((work) => (
        <li key={work.work} class="row most">
          <SongName named={work} />
          <span class="where">
            <svg
              class="song-b"
              viewBox={`0 0 ${works[0]!.bars} 1`}
              preserveAspectRatio="none"
              aria-hidden="true"
            >
              <rect width={work.bars} height={1} />
            </svg>
            <small>{plural(work.bars, "copied bar")}</small>
          </span>
        </li>
      ))}
    </ol>
  </section>
);

const Leaks = ({ leaks }: { leaks: AuditReport["humanLeaks"] }) => (
  <section>
    <h3>Left out of the human set</h3>
    <ul>
      {leaks.map(({ work, source }) => (
        <li key={work}>
          <bdi>{work}</bdi> is a version of the training work <bdi>{source}</bdi>.
        </li>
      ))}
    </ul>
  </section>
);

const Bars = ({ bars: shown }: { bars: ShownBars }) => (
  <>
    <section>
      <h3>Originality, bar by bar</h3>
      <p>{shown.originality}</p>
      <Charts report={shown} />
    </section>
    <Copies
      title="The closest bars"
      note="One bar proves little, least of all a thin one or one that many training songs hold."
      items={shown.copies}
      evidence={(copy) => <Beside layersOf={() => barLayers(copy, shown.grid)} />}
      describe={(copy) => ({
        ours: `bar ${copy.bar}`,
        theirs: `bar ${copy.sourceBar}`,
        figure: `${Math.round(100 * (1 - copy.originality))}% alike`,
        gloss: `in ${plural(copy.songs, "training song")}`,
      })}
    />
  </>
);

const OneSet = ({ audit }: { audit: ShownAudit }) => (
  <>
    <p class="verdict">{audit.scope.join(" ")}</p>
    <Copies
      title="Copied passages"
      note="Each is consecutive music from one place in one training work, which few others have. Open one to see and hear how it begins."
      items={audit.passages}
      evidence={(copy) =>
        "hit" in copy ? (
          <Pair query={{ tune: copy.ours, ignored: [] }} hit={copy.hit} />
        ) : (
          <Beside layersOf={() => passageLayers(copy)} />
        )
      }
      describe={(copy) => ({
        ours: bars(copy.place),
        theirs: `${bars(copy.sourcePlace)}, ${copy.sourcePlace.part}`,
        figure: copiedNotes(copy),
        gloss: copy.level === "same" ? "the same nearly throughout" : "in common",
      })}
    />
    {audit.mostCopied.length > 0 && <MostCopied works={audit.mostCopied} />}
    {audit.bars && <Bars bars={audit.bars} />}
    <Card audit={audit} />
  </>
);

export function AuditView({ report }: { report: AuditReport }) {
  const { audits, each, humanLeaks } = report;
  const [chosen, choose] = useState(0);
  const audit = audits[chosen] ?? audits[0]!;
  return (
    <>
      <h2 class="finding">{report.finding}</h2>
      {each && (
        <>
          <SideBySide report={report} />
          <div class="controls">
            <Choice
              label="Set"
              value={chosen}
              options={audits.map(({ generated }, i) => [i, generated!])}
              onChange={choose}
            />
          </div>
          <h3>
            <bdi>{audit.generated}</bdi>: {audit.finding}
          </h3>
        </>
      )}
      <OneSet key={chosen} audit={audit} />
      {humanLeaks.length > 0 && <Leaks leaks={humanLeaks} />}
    </>
  );
}
