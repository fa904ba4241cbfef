// Whether a model copies: its bars beside human music's, and its copies beside their sources.
import { useMemo, useState } from "preact/hooks";
import type { Figures } from "../../src/originality/figures.ts";
import type { AuditReport, ShownCopy, ShownRun } from "../../src/report/html/model.ts";
import { count, plural } from "../../src/report/text.ts";
import { AUDIT_KEY, bars, shift } from "../../src/report/words.ts";
import { copyLayers } from "../music/copy.ts";
import { alone, together } from "../music/takes.ts";
import { Columns } from "../parts/columns.tsx";
import { usePlayer } from "../parts/hooks.ts";
import { Legend, Rolls } from "../parts/rolls.tsx";
import { Row } from "../parts/row.tsx";
import { Choice, PlayButton, SongName } from "../parts/small.tsx";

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

function Beside({ copy, grid }: { copy: ShownCopy | ShownRun; grid?: number }) {
  const layers = useMemo(() => copyLayers(copy, grid), [copy, grid]);
  const [a, b] = layers;
  const player = usePlayer(layers);
  return (
    <>
      <div class="controls">
        <PlayButton player={player} name="A" take={alone(a)} />
        <PlayButton player={player} name="B" take={alone(b, a)} />
        <PlayButton player={player} name="both" take={together(a, b)} primary />
        <span class="quiet">
          A is generated, and B is from the training set. A has it{" "}
          {shift({ semitones: copy.shift })}
          {copy.shift !== 0 && ", and B is moved to match"}.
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
  readonly grid?: number;
  /** Where it lies in the generated piece, and its figure with a gloss. */
  readonly describe: (item: Item) => readonly [where: string, figure: string, gloss: string];
}

const Copies = <Item extends ShownCopy | ShownRun>(props: ListProps<Item>) => (
  <section>
    <h3>{props.title}</h3>
    <p class="quiet">{props.note}</p>
    <ol class="rows" aria-label={props.title}>
      {props.items.map((item, i) => {
        const [where, figure, gloss] = props.describe(item);
        const cells = (
          <>
            <span>
              <SongName song={0} named={item.ours} after={where} />
              <SongName
                song={1}
                named={item.theirs}
                after={`${"bars" in item ? "from " : ""}bar ${item.sourceBar}`}
              />
            </span>
            <span class="gloss">
              <b>{figure}</b> <small>{gloss}</small>
            </span>
          </>
        );
        return (
          <Row
            key={`${item.work} ${item.bar}`}
            kind="copy"
            rank={i + 1}
            cells={cells}
            startsOpen={i === 0}
          >
            <Beside copy={item} grid={props.grid} />
          </Row>
        );
      })}
    </ol>
  </section>
);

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

function Card({ rows: [head, ...rows] }: { rows: AuditReport["card"] }) {
  return (
    <section>
      <h3>The figures</h3>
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
    <Charts report={report} />
    {report.runs.length > 0 && (
      <Copies
        title="The longest runs of copied bars"
        note="A bar is a copy when it and a training bar share 80% or more of their notes. Open a run to see and hear how it begins."
        items={report.runs}
        grid={report.grid}
        describe={(run) => [bars(run), plural(run.bars, "bar"), `${count(run.fromSource)} from B`]}
      />
    )}
    {report.copies.length > 0 && (
      <Copies
        title="The closest bars"
        note="A bar that is 80% alike or more is a copy, unless many training songs hold it."
        items={report.copies}
        grid={report.grid}
        describe={(copy) => [
          `bar ${copy.bar}`,
          `${Math.round(100 * (1 - copy.originality))}% alike`,
          `in ${plural(copy.songs, "training song")}`,
        ]}
      />
    )}
    {report.mostCopied.length > 0 && <MostCopied works={report.mostCopied} />}
    <Card rows={report.card} />
  </>
);
