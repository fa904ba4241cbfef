import type { CompareOptions, Comparison } from "../commands/compare.ts";
import type { FindOptions, Found } from "../commands/find/index.ts";
import type { Scan, ScanOptions } from "../commands/scan.ts";
import { COMPARE, FIND, SCAN } from "./accepted.ts";
import { check } from "./options.ts";

/** Compares two works. `a` is the query: the song that may have borrowed. */
export async function compare(
  a: string,
  b: string,
  options: CompareOptions = {},
): Promise<Comparison> {
  check({ a, b }, options, COMPARE);
  return (await import("../commands/compare.ts")).compare(a, b, options);
}

/** Searches for what each query may have borrowed from. */
export async function scan(queries: readonly string[], options: ScanOptions): Promise<Scan[]> {
  check({ queries, in: options?.in }, options, SCAN);
  return (await import("../commands/scan.ts")).scan(queries, options);
}

/** Lists every work that has a figure, in any key. `pattern` is ABC notes such as "GGG_E2", or a music file. */
export async function find(pattern: string, options: FindOptions): Promise<Found> {
  check({ pattern, in: options?.in }, options, FIND);
  return (await import("../commands/find/index.ts")).find(pattern, options);
}
