// The web app: files go in above, and the report appears below, anew after each change.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Report } from "../../src/report/html/model.ts";
import { page, type Viewer } from "../../src/report/html/page.ts";
import { count } from "../../src/report/text.ts";
import type { Status } from "../../src/server/app.ts";
import { download } from "../parts/small.tsx";
import { ReportView } from "../views/report.tsx";
import { ask, NeedsToken, setToken, useAnswer } from "./client.ts";
import { useDrop } from "./drop.tsx";
import { Form } from "./form.tsx";
import { callFor, NOTHING, placed, TASKS, type Task, withExamples } from "./tasks.ts";

function Outcome({
  answer,
  viewer,
}: {
  answer: ReturnType<typeof useAnswer<Report>>;
  viewer: Viewer;
}) {
  const { state, result: report, progress, error } = answer;
  const doing = progress
    ? `${progress.stage}: ${count(progress.done)} of ${count(progress.total)}`
    : "Working…";
  const said = { idle: "", working: doing, done: "Done.", failed: "", cancelled: "Cancelled." };
  const save = () => download(`reprise-${report!.kind}.html`, "text/html", page(viewer, report));
  // The same element again is not redrawn, which matters for a long report while progress comes in.
  const view = useMemo(() => report && <ReportView report={report} />, [report]);
  return (
    <>
      <div class={`controls outcome ${state}`}>
        <span role="status">{said[state]}</span>
        {error && (
          <span class="error" role="alert">
            {error}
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
        {state === "done" && (
          <button type="button" class="primary" onClick={save}>
            Save the report
          </button>
        )}
      </div>
      <div class={state === "working" ? "stale" : ""} aria-busy={state === "working"}>
        {view}
      </div>
    </>
  );
}

function Desk({ status, viewer }: { status: Status; viewer: Viewer }) {
  const served = status.catalogue.length > 0;
  const [inputs, setInputs] = useState({ ...NOTHING, task: (served ? "scan" : "compare") as Task });
  const [fault, setFault] = useState<string>();
  const answer = useAnswer<Report>(useMemo(() => callFor(inputs, served), [inputs, served]));
  const [handlers, over] = useDrop((picked) => setInputs((now) => placed(now, picked)));
  const loadExample = () =>
    ask("examples")
      .then(async (reply) => setInputs(withExamples(inputs.task, await reply.json())))
      .then(
        () => setFault(undefined),
        ({ message }) => setFault(message),
      );
  return (
    <div class={over ? "desk over" : "desk"} {...handlers}>
      <div class="asking">
        <nav class="tasks" aria-label="Task">
          {(Object.keys(TASKS) as Task[]).map((task) => (
            <button
              key={task}
              type="button"
              aria-pressed={task === inputs.task}
              onClick={() => setInputs({ ...inputs, task })}
            >
              {TASKS[task].name}
            </button>
          ))}
        </nav>
        <div class="heading-row">
          <p class="question">{TASKS[inputs.task].question}</p>
          <button type="button" onClick={loadExample}>
            Try an example
          </button>
        </div>
        {fault && <p class="error">{fault}</p>}
        <Form inputs={inputs} catalogue={status.catalogue} onChange={setInputs} />
      </div>
      <Outcome answer={answer} viewer={viewer} />
    </div>
  );
}

export function App({ viewer }: { viewer: Viewer }) {
  const [status, setStatus] = useState<Status | Error>();
  const [tried, setTried] = useState(false);
  const connect = () =>
    ask("status").then(async (reply) => setStatus(await reply.json()), setStatus);
  useEffect(() => void connect(), []);
  if (status instanceof NeedsToken) {
    const submit = async (event: SubmitEvent) => {
      event.preventDefault();
      setToken(`${new FormData(event.target as HTMLFormElement).get("token")}`);
      await connect();
      setTried(true);
    };
    return (
      <form class="controls" onSubmit={submit}>
        <label class="field">
          <span>This server’s token</span>
          <input type="password" name="token" pattern="[!-~]+" required />
        </label>
        <button type="submit">Enter</button>
        {tried && (
          <span class="error" role="alert">
            That is not its token.
          </span>
        )}
      </form>
    );
  }
  if (status instanceof Error) return <p class="error">{status.message}</p>;
  return status ? <Desk status={status} viewer={viewer} /> : null;
}
