import { InputError } from "../base/errors.ts";
import { isRecording, type Song } from "../music/song.ts";
import type { Method } from "./method.ts";

const baselines = () => import("./baselines/intervals.ts");

/** The methods that any thread can load by name. */
const methods = {
  reprise: async () => (await import("./reprise.ts")).reprise,
  jaccard: async () => (await import("./baselines/jaccard.ts")).jaccard,
  edit: async () => (await baselines()).edit,
  ukkonen: async () => (await baselines()).ukkonen,
  "sum-common": async () => (await baselines()).sumCommon,
  tversky: async () => (await baselines()).tversky,
} satisfies Record<string, () => Promise<Method>>;

export type MethodName = keyof typeof methods;
export const METHOD_NAMES = Object.keys(methods) as MethodName[];

export async function loadMethod(method: MethodName | Method = "reprise"): Promise<Method> {
  if (typeof method !== "string") return method;
  if (!METHOD_NAMES.includes(method)) {
    throw new InputError(`there is no method "${method}"; choose ${METHOD_NAMES.join(", ")}`);
  }
  return methods[method]();
}

export const loadByEar = () => import("./recording/method.ts");

/** The method for some songs: the one that was asked for, or its form for recordings. */
export async function methodFor(method: Method, songs: readonly Song[]): Promise<Method> {
  if (!songs.some(isRecording)) return method;
  if (method.name === "reprise") return (await loadByEar()).listening;
  throw new InputError(
    `the method ${method.name} needs written notes and bars, which a recording lacks`,
  );
}

/** Only the default method is served by seeds, and needs nothing of a song but its lines. */
export const isDefault = (method: MethodName | Method = "reprise"): boolean => method === "reprise";

/** A method that was given as an object cannot be handed to another thread. */
export const threadsFor = (
  method: MethodName | Method | undefined,
  options: { threads?: number },
) => (typeof method === "object" ? 1 : options.threads);
