// A page gets mailed, so it does not say where its files lie: folders are often named for clients.

import { basename, isAbsolute } from "node:path";
import type { RunOptions } from "../../../base/run.ts";
import { splitAddress } from "../../../catalogue/address.ts";
import { storedEntriesOf } from "../../../sources/catalogues.ts";
import { listSources } from "../../../sources/listing.ts";
import type { Report } from "../model.ts";

function idsIn(report: Report): string[] {
  const ids = new Set<string>();
  JSON.stringify(report, (key, value) => {
    if (key === "work") ids.add(value);
    return value;
  });
  return [...ids];
}

/** The report with each path replaced by its name, wherever it is mentioned. Names stay distinct. */
function renamed<R extends Report>(report: R, names: Iterable<readonly [string, string]>): R {
  const uses = new Map<string, number>();
  const distinct = new Map(
    Array.from(new Map(names), ([path, name]) => {
      const use = uses.set(name, (uses.get(name) ?? 0) + 1).get(name)!;
      return [path, use > 1 ? `${name} (${use})` : name];
    }),
  );
  if (!distinct.size) return report;
  const paths = [...distinct.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    `(?<![^\\s"“(@])(${paths.map((path) => path.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|")})`,
    "g",
  );
  const rename = (text: string) => text.replace(pattern, (path) => distinct.get(path)!);
  return JSON.parse(
    JSON.stringify(report, (_, value) => (typeof value === "string" ? rename(value) : value)),
  );
}

/** Each work of a catalogue is named by its path from the folder that was indexed. */
export async function withIndexedNames<R extends Report>(
  report: R,
  { column, pipes }: RunOptions = {},
): Promise<R> {
  const names: [string, string][] = [];
  const ids = idsIn(report).filter((id) => isAbsolute(id) || splitAddress(id));
  const sources = new Set(ids.length ? report.provenance.inputs.map(({ name }) => name) : []);
  for (const source of sources) {
    const listed = listSources([source], { column, pipes }).filter(({ catalogue }) => catalogue);
    for (const { source: id, file, stored } of await storedEntriesOf(listed, ids)) {
      const end = id.match(/#\d+$/)?.[0] ?? "";
      const name = stored!.name ?? basename(file);
      if (stored!.works.length) names.push([id, name.endsWith(end) ? name : name + end]);
    }
  }
  return renamed(report, names);
}

/** A SOURCE that was given as an absolute path is named from its last step on. */
export function withShortSources<R extends Report>(report: R): R {
  const inputs = report.provenance.inputs.map(({ name }) => name.replace(/^@|[\\/]+$/g, ""));
  const sources = inputs.filter((path) => isAbsolute(path));
  // A list may name files anywhere.
  const listed = idsIn(report).filter(
    (id) => isAbsolute(id) && !sources.some((source) => id.startsWith(source)),
  );
  return renamed(
    report,
    [...sources, ...listed].map((path) => [path, basename(path)]),
  );
}
