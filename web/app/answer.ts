// The answer to a call. It is looked up by the call as the page is drawn, so it is never another's.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Progress, Skipped } from "../../src/base/run.ts";
import type { Call, Listener } from "./client.ts";

type State<Result> = { readonly skipped?: readonly Skipped[] } & (
  | { readonly state: "idle" | "cancelled" }
  | { readonly state: "working"; readonly progress?: Progress }
  | { readonly state: "failed"; readonly error: Error }
  | { readonly state: "done"; readonly result: Result }
);

export type Answer<Result> = State<Result> & {
  /** The latest result, even of another call. It may keep its room on the page until the next. */
  readonly latest?: { readonly key: string; readonly result: Result };
  cancel(): void;
  retry(): void;
};

/** A change waits this long for the next, as when typing. */
const SETTLE_MS = 200;
/** So many results are kept, so that undoing a step costs no run. */
const KEPT = 6;

const ids = new WeakMap<object, number>();
let lastId = 0;
const idOf = (files: object) => ids.get(files) ?? ids.set(files, ++lastId).get(files);

const keyOf = ({ command, files, settings }: Call) =>
  JSON.stringify([
    command,
    settings,
    Object.entries(files).map(([field, list]) => [field, idOf(list)]),
  ]);

/** Makes a call whenever it differs from the one before, and abandons that. */
export function useAnswer<Result>(
  call: Call | undefined,
  make: (call: Call, listener: Listener) => Promise<Result>,
): Answer<Result> {
  const key = call && keyOf(call);
  const [kept] = useState(() => new Map<string, State<Result>>());
  const [running, setRunning] = useState<{ key: string; now: State<Result> }>();
  const [attempt, setAttempt] = useState(0);
  const abandon = useRef(() => {});
  const latest = useRef<Answer<Result>["latest"]>();
  useEffect(() => {
    setRunning(undefined);
    if (!key || kept.has(key)) return;
    const controller = new AbortController();
    const { signal } = controller;
    const skipped: Skipped[] = [];
    const update = (now: State<Result>) => signal.aborted || setRunning({ key, now });
    const onNews: Listener["onNews"] = (news) => {
      if ("progress" in news) update({ state: "working", ...news });
      if ("skipped" in news) skipped.push(news.skipped);
    };
    const finish = (result: Result) => {
      kept.set(key, { state: "done", result, skipped });
      if (kept.size > KEPT) kept.delete(kept.keys().next().value!);
      update(kept.get(key)!);
    };
    const timer = setTimeout(() => {
      make(call, { signal, onNews }).then(finish, (error) =>
        update({ state: "failed", error, skipped }),
      );
    }, SETTLE_MS);
    abandon.current = () => {
      clearTimeout(timer);
      controller.abort();
    };
    return abandon.current;
  }, [key, attempt]);

  let now: State<Result> = { state: "idle" };
  if (key) now = kept.get(key) ?? (running?.key === key ? running.now : { state: "working" });
  if (now.state === "done") latest.current = { key: key!, result: now.result };
  return {
    ...now,
    latest: latest.current,
    cancel() {
      abandon.current();
      setRunning({ key: key!, now: { state: "cancelled" } });
    },
    retry: () => setAttempt(attempt + 1),
  };
}
