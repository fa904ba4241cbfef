// The web app. It holds all that the user has given; each task's run and result follow from that.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Viewer } from "../../src/report/html/page.ts";
import type { Status } from "../../src/server/app.ts";
import { goTo } from "../parts/history.ts";
import { stopSound } from "../sound.ts";
import { ask } from "./client.ts";
import { Desk } from "./desk.tsx";
import { useDrops } from "./dropping.ts";
import type { Handed } from "./files.ts";
import { received } from "./placing.ts";
import { arriving, type Change, changed, isBlank, newWork, noting } from "./sheet.ts";
import { ALL_TASKS, TASKS, type Task } from "./tasks.ts";
import { TokenForm } from "./token.tsx";

function Desks({ status, viewer }: { status: Status; viewer: Viewer }) {
  const served = status.catalogue.length > 0;
  const addressed = () =>
    ALL_TASKS.find((task) => location.hash === `#${task}`) ?? (served ? "scan" : "compare");
  const [work, setWork] = useState(() => newWork(addressed()));
  const show = (task: Task) => setWork((now) => ({ ...now, task }));
  const change = (task: Task, how: Change) => setWork((now) => changed(now, task, how));
  const receive = (task: Task, handed: Handed[], field?: string) =>
    setWork((now) => received(now, { task, field }, handed, served));

  useEffect(() => addEventListener("popstate", () => show(addressed())), []);
  useLayoutEffect(() => {
    stopSound();
    if (work.task !== addressed()) goTo(`#${work.task}`);
  }, [work.task]);
  useDrops(async (coming, field) => {
    const { task } = work;
    change(task, arriving(1));
    const handed = await coming.catch(() => undefined);
    if (handed) receive(task, handed, field);
    else
      change(
        task,
        noting({ said: "The browser could not read what was dropped. Try choosing it instead." }),
      );
    change(task, arriving(-1));
  });
  return (
    <>
      <nav class="tasks" aria-label="Task">
        {ALL_TASKS.map((task) => (
          <button
            key={task}
            type="button"
            aria-pressed={task === work.task}
            onClick={() => show(task)}
          >
            {TASKS[task].name}
          </button>
        ))}
      </nav>
      {ALL_TASKS.filter((task) => task === work.task || !isBlank(work.sheets[task])).map((task) => (
        <Desk
          key={task}
          task={task}
          work={work}
          status={status}
          viewer={viewer}
          onChange={(how) => change(task, how)}
          onFiles={(handed, field) => receive(task, handed, field)}
        />
      ))}
    </>
  );
}

export function App({ viewer }: { viewer: Viewer }) {
  const [status, setStatus] = useState<Status | Error>();
  useEffect(() => {
    ask("status").then(async (reply) => setStatus(await reply.json()), setStatus);
  }, []);
  return (
    <>
      <TokenForm />
      {status instanceof Error ? (
        <p class="error">{status.message}</p>
      ) : (
        status && <Desks status={status} viewer={viewer} />
      )}
    </>
  );
}
