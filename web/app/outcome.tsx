// What became of a task's inputs: what they lack, the run, or its result and the ways to keep it.

import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Report } from "../../src/report/html/model.ts";
import { page, type Viewer } from "../../src/report/html/page.ts";
import { count } from "../../src/report/text.ts";
import type { AppReply } from "../../src/server/jobs.ts";
import { download } from "../parts/small.tsx";
import { decisionsCsv, hasDecisions, withDecisions } from "../views/decisions.tsx";
import { ReportView } from "../views/report.tsx";
import type { Answer } from "./answer.ts";
import { Skips } from "./slot.tsx";
import type { Inputs } from "./tasks.ts";
import { isTyping } from "./typing.ts";
import { inPageWords } from "./wording.ts";

interface Props {
  readonly answer: Answer<AppReply>;
  /** Given while the inputs are on their way, so that the answer is not yet theirs. */
  readonly pending?: string;
  readonly lacks?: string;
  /** The title of the box that an error is about. */
  readonly faulty?: string;
  /** What qualifies "Done". */
  readonly caveat?: string;
  /** Of the files that are saved, without an ending. */
  readonly name: string;
  readonly heading: Pick<Inputs, "title" | "author">;
  readonly viewer: Viewer;
  readonly onSaved: () => void;
  /** Given where the list of hits may be cut short. */
  readonly more?: { readonly hits: number; readonly list: () => void };
}

function statusText({ answer, pending, lacks, caveat }: Props): string {
  if (pending) return pending;
  if (answer.state === "working") {
    const { progress } = answer;
    return progress
      ? `${progress.stage}: ${count(progress.done)} of ${count(progress.total)}`
      : "Working…";
  }
  return { idle: lacks ?? "", done: caveat ?? "Done.", failed: "", cancelled: "Cancelled." }[
    answer.state
  ];
}

const reportOf = ({ report }: AppReply, { title, author }: Props["heading"]) => ({
  ...report,
  notices: report.notices.map(inPageWords),
  unchecked: report.unchecked?.map((each) => ({ ...each, reason: inPageWords(each.reason) })),
  provenance: {
    ...report.provenance,
    title: title.trim() || undefined,
    author: author.trim() || undefined,
  },
});

const marked = (report: Report) => (report.kind === "scan" ? withDecisions(report) : report);

function Saving({ reply, name, heading, viewer, onSaved }: Props & { reply: AppReply }) {
  const saving = (ending: string, type: string, content: () => string) => () => {
    download(`${name}.${ending}`, type, content());
    onSaved();
  };
  return (
    <span class="saving">
      <button
        type="button"
        class="primary"
        onClick={saving("html", "text/html", () => page(viewer, marked(reportOf(reply, heading))))}
      >
        Save the report
      </button>
      <button
        type="button"
        onClick={saving("csv", "text/csv", () =>
          reply.report.kind === "scan" && hasDecisions() ? decisionsCsv(reply.report) : reply.csv,
        )}
      >
        Save CSV
      </button>
      <button
        type="button"
        onClick={saving("json", "application/json", () => `${JSON.stringify(reply.result)}\n`)}
      >
        Save JSON
      </button>
      <small class="unfiltered">Each file holds the whole list, not the filtered one.</small>
    </span>
  );
}

export function Outcome(props: Props) {
  const { answer, pending, faulty, heading, more } = props;
  const { latest } = answer;
  const state = pending ? "pending" : answer.state;
  const isBusy = state === "pending" || state === "working";
  const area = useRef<HTMLDivElement>(null);
  // The same element is not redrawn while progress comes in. Its key gives each result fresh filters.
  const view = useMemo(
    () => latest && <ReportView key={latest.key} report={reportOf(latest.result, heading)} />,
    [latest?.result, heading.title, heading.author],
  );
  useEffect(() => {
    // On a phone the finding stands above the form, where it may be out of sight.
    const finding = state === "done" && area.current!.querySelector(".finding");
    if (finding && finding.getBoundingClientRect().top < 0 && !isTyping()) finding.scrollIntoView();
  }, [latest?.result, state]);
  const progress = !pending && answer.state === "working" ? answer.progress : undefined;
  return (
    <>
      <div
        class={`controls outcome ${state}${state === "working" ? " in-reach" : ""}`}
        tabIndex={-1}
      >
        <span role="status">{statusText(props)}</span>
        {!pending && answer.state === "failed" && (
          <span class="error" role="alert">
            {faulty && `“${faulty}”: `}
            {inPageWords(answer.error.message)}
          </span>
        )}
        {state === "working" && (
          <>
            <progress
              aria-label="Progress"
              {...(progress && { value: progress.done, max: progress.total })}
            />
            <button type="button" onClick={answer.cancel}>
              Cancel
            </button>
          </>
        )}
        {(state === "cancelled" || state === "failed") && (
          <button type="button" onClick={answer.retry}>
            Try again
          </button>
        )}
        {state === "done" && more && (
          <button type="button" onClick={more.list}>
            List up to {count(more.hits)} hits
          </button>
        )}
        {state === "done" && <Saving {...props} reply={latest!.result} />}
      </div>
      {state === "failed" && <Skips skipped={answer.skipped} />}
      <div ref={area} class={isBusy ? "result stale" : "result"} aria-busy={isBusy}>
        {(isBusy || state === "done") && view}
      </div>
    </>
  );
}
