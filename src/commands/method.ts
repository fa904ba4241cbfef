// What `--method` and `--model` choose. The network lies above the matcher, so it is added here.
import { InputError } from "../base/errors.ts";
import type { Method } from "../match/method.ts";
import { METHOD_NAMES as PLAIN_NAMES } from "../match/methods.ts";

export const METHOD_NAMES = [...PLAIN_NAMES, "siamese"] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

export interface MethodChoice {
  readonly method?: MethodName | Method;
  /** For `siamese`: a file that `train siamese` wrote, in place of the model that ships. */
  readonly model?: string;
}

export async function chosenMethod({ method, model }: MethodChoice) {
  if (method === "siamese") {
    return (await import("../neural/siamese/method.ts")).siameseMethod(model);
  }
  if (model !== undefined) throw new InputError("--model goes with --method siamese");
  return method;
}
