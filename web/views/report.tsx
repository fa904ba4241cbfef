// Any report: its view, what the reader should know, and how it was made.

import type { Report, ShownProvenance } from "../../src/report/html/model.ts";
import { plural } from "../../src/report/text.ts";
import { CAUTION } from "../../src/report/words.ts";
import { AuditView } from "./audit.tsx";
import { ComparisonView } from "./comparison.tsx";
import { DedupeView } from "./dedupe.tsx";
import { FindView } from "./find.tsx";
import { MotifsView } from "./motifs.tsx";
import { ScanView } from "./scan.tsx";
import { UncheckedList } from "./unchecked.tsx";

function View({ report }: { report: Report }) {
  switch (report.kind) {
    case "compare":
      return <ComparisonView report={report} />;
    case "scan":
      return <ScanView report={report} />;
    case "find":
      return <FindView report={report} />;
    case "audit":
      return <AuditView report={report} />;
    case "motifs":
      return <MotifsView report={report} />;
    case "dedupe":
      return <DedupeView report={report} />;
  }
}

const NOTICES_IN_VIEW = 3;

function Notices({ notices }: { notices: readonly string[] }) {
  const list = (
    <ul>
      {notices.map((notice) => (
        <li key={notice}>{notice}</li>
      ))}
    </ul>
  );
  if (notices.length <= NOTICES_IN_VIEW) return <div class="notices">{list}</div>;
  return (
    <>
      <details class="notices unprinted">
        <summary>{plural(notices.length, "notice")}, such as files that were skipped</summary>
        {list}
      </details>
      <div class="notices printed">{list}</div>
    </>
  );
}

const Record = ({ provenance: { version, settings, inputs } }: { provenance: ShownProvenance }) => (
  <section class="record">
    <h3>How this report was made</h3>
    <p>{CAUTION}</p>
    <dl>
      {[["Program", `Reprise ${version}`], ...Object.entries(settings)].map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
      {inputs.map(({ role, name, sha256, files }) => (
        <div key={role + name}>
          <dt>{role}</dt>
          <dd>
            <bdi>{name}</bdi>
            {files !== undefined && ` (${plural(files, "file")})`}
            <code>SHA-256 {sha256}</code>
          </dd>
        </div>
      ))}
    </dl>
  </section>
);

function Heading({ provenance: { title, author } }: { provenance: ShownProvenance }) {
  if (!title && !author) return null;
  return (
    <header class="exhibit">
      {title && (
        <h2>
          <bdi>{title}</bdi>
        </h2>
      )}
      {author && (
        <p>
          Prepared by <bdi>{author}</bdi>
        </p>
      )}
    </header>
  );
}

export const ReportView = ({ report }: { report: Report }) => (
  <article class="report">
    <Heading provenance={report.provenance} />
    {report.notices.length > 0 && <Notices notices={report.notices} />}
    <View report={report} />
    <UncheckedList unchecked={report.unchecked ?? []} />
    <Record provenance={report.provenance} />
  </article>
);
