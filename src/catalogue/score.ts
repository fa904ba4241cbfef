import type { Method, Query } from "../match/method.ts";
import type { Work } from "./load.ts";
import { loadMethod, type MethodName } from "./methods.ts";

/** The task that scores every query against a work. */
export async function scoreWork(setup: { method?: MethodName | Method; queries: Query[] }) {
  const method = await loadMethod(setup.method);
  const queries = await Promise.all(setup.queries.map((query) => method.prepare(query)));
  return async ({ id, file, song }: Work) => {
    const source = await method.prepare(song);
    return { id, file, similarities: queries.map((query) => method.score(query, source)) };
  };
}
