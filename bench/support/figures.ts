import { mean } from "../../src/base/arithmetic.ts";

export const percent = (values: readonly boolean[]): string =>
  `${(100 * mean(values)).toFixed(1)}%`;
