import { loadMethod, type MethodId } from "../../match/methods.ts";
import { PAIR_MS, type Strategy, stageOf } from "../strategy.ts";

/** The methods that bring a shortlist of their own. */
const STRATEGIES: Record<string, () => Promise<{ strategy: Strategy }>> = {
  notes: () => import("./notes.ts"),
  melody: () => import("./melody.ts"),
  heard: () => import("./heard.ts"),
  sound: () => import("./sound.ts"),
};

/** Any other method judges every work. */
export async function strategyOf(method: MethodId): Promise<Strategy> {
  if (typeof method === "string" && STRATEGIES[method])
    return (await STRATEGIES[method]()).strategy;
  return {
    stages: { full: stageOf(await loadMethod(method)) },
    *rounds({ index, keep }) {
      yield { stage: "full", works: index.numbers(), ms: PAIR_MS * index.works, take: keep };
      return undefined;
    },
  };
}
