// An audit's tables: one model's card, and several sets side by side.
import { useState } from "preact/hooks";
import type { AuditReport, ShownAudit } from "../../src/report/html/model.ts";
import { markdownTable } from "../../src/report/table.ts";
import { AUDIT_KEY } from "../../src/report/words.ts";
import { Dots } from "../parts/dots.tsx";
import { download } from "../parts/small.tsx";

interface TableProps {
  readonly title: string;
  /** Its headings first. */
  readonly rows: ShownAudit["card"];
  readonly note: string;
  readonly markdown: string;
}

function Table({ title, rows: [head, ...rows], note, markdown }: TableProps) {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(`${markdown}\n`);
      setCopied(true);
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      download("reprise-audit.md", "text/markdown", `${markdown}\n`);
    }
  }
  return (
    <section>
      <div class="heading-row">
        <h3>{title}</h3>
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
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, i) => (
                <td key={i}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="quiet">{note}</p>
    </section>
  );
}

export const Card = ({ audit: { card, markdown, bars } }: { audit: ShownAudit }) => (
  <Table title="The figures" rows={card} note={bars ? AUDIT_KEY : ""} markdown={markdown} />
);

const escaped = (text: string) => text.replace(/[\\|*_`<>[\]&~]/g, "\\$&");

export function SideBySide({ report: { each, audits, finding } }: { report: AuditReport }) {
  const { rows, notes, human } = each!;
  const table = markdownTable(rows.map((row) => row.map(escaped)));
  const originality = audits.map(({ generated, bars }) => {
    const figures = bars?.model.anyKey ?? bars?.model.sameKey;
    const figure = figures && { value: figures.mean, interval: figures.intervals.mean };
    return { name: generated!, figure };
  });
  return (
    <>
      <div class="charts">
        <Dots
          title="Pieces with a copied passage"
          note="Each set’s share, with its 95% interval."
          rows={audits.map(({ generated, copying }) => ({ name: generated!, figure: copying }))}
          format={(share) => `${Number((100 * share).toFixed(1))}%`}
          mark={human === undefined ? undefined : [human, "human"]}
        />
        {audits.some(({ bars }) => bars) && (
          <Dots
            title="Mean originality of the bars"
            note="0 is a training bar. Thinner bars score lower."
            rows={originality}
            format={(value) => String(Number(value.toFixed(3)))}
          />
        )}
      </div>
      <Table
        title="Side by side"
        rows={rows}
        note={notes.join(" ")}
        markdown={[finding, table, ...notes.map(escaped)].join("\n\n")}
      />
    </>
  );
}
