export const mean = (values: readonly (number | boolean)[]): number =>
  values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;

export const percent = (values: readonly boolean[]): string =>
  `${(100 * mean(values)).toFixed(1)}%`;
