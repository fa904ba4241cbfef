// Whether a model copies: its bars beside human music's, and its copies beside their sources.
import { useState } from "preact/hooks";
import { THROUGHOUT } from "../../src/match/score/significance.ts";
import type { Figures } from "../../src/originality/figures.ts";
import type { AuditReport, ShownCopy, ShownPiece } from "../../src/report/html/model.ts";
import { markdownTable } from "../../src/report/table.ts";
import { plural } from "../../src/report/text.ts";
import { AUDIT_KEY, bars, copiedNotes, shift } from "../../src/report/words.ts";
import { barLayers, passageLayers } from "../music/copy.ts";
import type { Layer } from "../music/layers.ts";
import { alone, together } from "../music/takes.ts";
import { Columns } from "../parts/columns.tsx";
import { usePlayer } from "../parts/hooks.ts";
import { Legend, Rolls } from "../parts/rolls.tsx";
import { Row } from "../parts/row.tsx";
import { Choice, download, PlayButton, SongName } from "../parts/small.tsx";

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

function Charts({ report }: { report: AuditReport }) {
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
  readonly layersOf: (item: Item) => [Layer, Layer];
  readonly describe: (item: Item) => Record<"ours" | "theirs" | "figure" | "gloss", string>;
}

function Copies<Item extends ShownCopy | ShownPiece>(props: ListProps<Item>) {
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
                <SongName song={1} named={item.theirs} after={theirs} />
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
              <Beside layersOf={() => props.layersOf(item)} />
            </Row>
          );
        })}
      </ol>
    </section>
  );
}

const MostCopied = ({ works }: { works: AuditReport["mostCopied"] }) => (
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

function Card({ card }: { card: AuditReport["card"] }) {
  const [head, ...rows] = card;
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    const text = `${markdownTable(card)}\n\n${AUDIT_KEY}\n`;
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      download("reprise-audit.md", "text/markdown", text);
    }
  }
  return (
    <section>
      <div class="heading-row">
        <h3>The figures</h3>
        <button type="button" onClick={copy} onBlur={() => setCopied(false)}>
          {copied ? "Copied" : "Copy as Markdown"}
        </button>
      </div>
      <table>
        <thead>
          <tr>
            {head!.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {cells.map((cell, i) => (
                <td key={i}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="quiet">{AUDIT_KEY}</p>
    </section>
  );
}

export const AuditView = ({ report }: { report: AuditReport }) => (
  <>
    <h2 class="finding">{report.finding}</h2>
    <p class="verdict">{report.scope.join(" ")}</p>
    <Copies
      title="Copied passages"
      note="Each is consecutive music from one place in one training work, which few others have. Open one to see and hear how it begins."
      items={report.copiedPieces}
      layersOf={passageLayers}
      describe={(copy) => ({
        ours: bars(copy.place),
        theirs: `${bars(copy.sourcePlace)}, ${copy.sourcePlace.part}`,
        figure: copiedNotes(copy),
        gloss: copy.share >= THROUGHOUT ? "nearly the whole piece" : "in common",
      })}
    />
    {report.mostCopied.length > 0 && <MostCopied works={report.mostCopied} />}
    <section>
      <h3>Originality, bar by bar</h3>
      <p>{report.originality}</p>
      <Charts report={report} />
    </section>
    <Copies
      title="The closest bars"
      note="One bar proves little, least of all a thin one or one that many training songs hold."
      items={report.copies}
      layersOf={(copy) => barLayers(copy, report.grid)}
      describe={(copy) => ({
        ours: `bar ${copy.bar}`,
        theirs: `bar ${copy.sourceBar}`,
        figure: `${Math.round(100 * (1 - copy.originality))}% alike`,
        gloss: `in ${plural(copy.songs, "training song")}`,
      })}
    />
    <Card card={report.card} />
  </>
);
