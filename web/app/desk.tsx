// One task: its form, its run and its result. It lives on, out of sight, while another is shown.
import { useEffect, useRef, useState } from "preact/hooks";
import { DEFAULT_TOP } from "../../src/base/run.ts";
import type { Viewer } from "../../src/report/html/page.ts";
import { plural } from "../../src/report/text.ts";
import type { AppReply } from "../../src/server/jobs.ts";
import { useAnswer } from "./answer.ts";
import { post, Refused } from "./client.ts";
import { exampleFor } from "./examples.ts";
import { nameOf } from "./files.ts";
import { Form, type FormProps } from "./form.tsx";
import { Outcome } from "./outcome.tsx";
import { boxesFor, put } from "./placing.ts";
import { planFor } from "./plan.ts";
import { useReading } from "./reading.ts";
import { arriving, edit, noting, redo, step, undo } from "./sheet.ts";
import { type Inputs, isEmpty, songBoxesOf, songIn, TASKS, type Task } from "./tasks.ts";
import { useSteadyForm } from "./typing.ts";
import { inPageWords } from "./wording.ts";

/** What the last step did, the way back, and the question about a drop that has no box yet. */
function Steps({ task, work, onChange }: FormProps) {
  const { said, past, undone, unplaced, inputs } = work.sheets[task];
  const [given, ...rest] = unplaced;
  const next = () => onChange(noting({ unplaced: rest }));
  const area = useRef<HTMLDivElement>(null);
  // Files may be dropped far down a report. A step that was taken in the form moves nothing.
  useEffect(() => {
    const isFormGone = area.current!.parentElement!.getBoundingClientRect().bottom < 0;
    if (given || (said && isFormGone)) area.current!.scrollIntoView({ block: "nearest" });
  }, [said, given]);
  return (
    <div ref={area}>
      <div class="controls steps">
        <span aria-live="polite">{said}</span>
        {past.length > 0 && (
          <button type="button" class="link-button" onClick={() => onChange(undo)}>
            Undo
          </button>
        )}
        {undone.length > 0 && (
          <button type="button" class="link-button" onClick={() => onChange(redo)}>
            Redo
          </button>
        )}
      </div>
      {given && (
        <div class="controls notices">
          <span role="alert">Where should {nameOf(given)} go?</span>
          {boxesFor(task, given).map((box) => (
            <button
              key={box.field}
              type="button"
              onClick={() => {
                onChange(put(given, box));
                next();
              }}
            >
              {inputs[box.field] ? `Replace “${box.title}”` : box.title}
            </button>
          ))}
          <button type="button" class="link-button" onClick={next}>
            Leave it out
          </button>
        </div>
      )}
    </div>
  );
}

/** Has the browser ask before the page is left. */
function useGuard(isUnsaved: boolean): void {
  useEffect(() => {
    if (!isUnsaved) return;
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [isUnsaved]);
}

/** In characters. At four bytes each, they still fit a file system's 255. */
const LONGEST_NAME = 20;

/** Such as "reprise-audit-outputs-training". */
function fileNameOf(task: Task, { report }: AppReply): string {
  const names = report.provenance.inputs.slice(0, 3).map(({ name }) => {
    const words = name.replace(/\.\w+(?=$|#|,| and )/g, "").match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
    return [...words.join("-")].slice(0, LONGEST_NAME).join("");
  });
  return ["reprise", task, ...names].filter(Boolean).join("-");
}

/** Each click on "List up to…" multiplies the hits by this. */
const MORE_HITS = 4;

export function Desk(props: FormProps & { viewer: Viewer }) {
  const { task, work, status, onChange } = props;
  const sheet = work.sheets[task];
  const { inputs } = sheet;
  const songs = songBoxesOf(task).map((box) => songIn(box, inputs));
  const readings = [useReading(songs[0]), useReading(songs[1])];
  const plan = planFor(task, inputs, readings, status);
  const answer = useAnswer(plan.call, post<AppReply>);
  const [saved, setSaved] = useState<Inputs>();
  useGuard(sheet.recording.length > 0 || (!isEmpty(task, inputs) && inputs !== saved));

  const steady = useSteadyForm(inputs);

  const loadExample = async () => {
    onChange(arriving(1));
    const change = await exampleFor(task).then(
      (example) => step(example, "Loaded an example."),
      ({ message }) => noting({ said: message }),
    );
    onChange((now) => change(arriving(-1)(now)));
  };
  const pending = [
    sheet.recording.length > 0 && "Recording…",
    sheet.arriving > 0 && "Reading the files…",
    plan.waits && "Reading the song…",
  ].find(Boolean) as string | undefined;
  const field =
    answer.state === "failed" && answer.error instanceof Refused ? answer.error.field : undefined;
  const typos = readings.flatMap((reading, i) =>
    reading.state === "done" && songs[i]!.abc !== undefined ? reading.result.repairs : [],
  );
  const report = answer.state === "done" ? answer.result.report : undefined;
  const echo =
    answer.state === "failed" ? inPageWords(answer.error.message) : (report?.finding ?? plan.lacks);
  const top = inputs.top || DEFAULT_TOP;
  const isCut =
    task === "scan" &&
    report?.kind === "scan" &&
    report.scans.some(({ hits }) => hits.length >= top);
  return (
    <div {...steady} class="desk" hidden={work.task !== task}>
      <div class="heading-row asking">
        <p class="question">{TASKS[task].question}</p>
        <button type="button" onClick={loadExample}>
          Try an example
        </button>
      </div>
      <div class="asking form" data-echo={echo}>
        <Steps {...props} />
        <Form {...props} readings={readings} faulty={field} />
      </div>
      <Outcome
        answer={answer}
        pending={pending}
        lacks={plan.lacks}
        faulty={TASKS[task].boxes.find((box) => box.field === field)?.title}
        caveat={
          typos.length
            ? `The typed bars have ${plural(typos.length, "typo")}, so this result is for the notes as they are drawn.`
            : undefined
        }
        name={answer.state === "done" ? fileNameOf(task, answer.result) : ""}
        heading={inputs}
        viewer={props.viewer}
        onSaved={() => setSaved(inputs)}
        more={
          isCut
            ? { hits: MORE_HITS * top, list: () => onChange(edit({ top: MORE_HITS * top })) }
            : undefined
        }
      />
    </div>
  );
}
