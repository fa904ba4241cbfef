// `compare` and `scan` with every method. The network lies above them, so it is handed down from here.
import type * as Compare from "../catalogue/compare.ts";
import type * as Scan from "../catalogue/scan.ts";
import type { Method } from "../match/method.ts";
import { InputError } from "../music/errors.ts";
import { check, type METHOD_NAMES } from "./options.ts";

export type MethodName = (typeof METHOD_NAMES)[number];

export interface MethodChoice {
  readonly method?: MethodName | Method;
  /** For `siamese`: a file that `train siamese` wrote, in place of the model that ships. */
  readonly model?: string;
}

export type MatchOptions = Omit<Compare.MatchOptions, "method"> & MethodChoice;
export type CompareOptions = Omit<Compare.CompareOptions, "method"> & MethodChoice;
export type ScanOptions = Omit<Scan.ScanOptions, "method"> & MethodChoice;

export async function chosenMethod({ method, model }: MethodChoice) {
  if (method === "siamese") {
    return (await import("../neural/siamese/method.ts")).siameseMethod(model);
  }
  if (model !== undefined) throw new InputError("--model goes with --method siamese");
  return method;
}

/** Compares two works. `a` is the query: the song that may have borrowed. */
export async function compare(a: string, b: string, options: CompareOptions = {}) {
  check({ a, b }, options);
  const { compare } = await import("../catalogue/compare.ts");
  return compare(a, b, { ...options, method: await chosenMethod(options) });
}

/** Searches for what each query may have borrowed from. */
export async function scan(queries: readonly string[], options: ScanOptions) {
  check({ queries, in: options?.in }, options);
  const { scan } = await import("../catalogue/scan.ts");
  return scan(queries, { ...options, method: await chosenMethod(options) });
}
