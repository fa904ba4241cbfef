// What a report records so that its result can be made again.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import manifest from "../../../../package.json" with { type: "json" };
import type { RunOptions } from "../../../base/run.ts";
import { reasonFor } from "../../../files/disk-errors.ts";
import { sha256Of } from "../../../files/hash.ts";
import { withCatalogues } from "../../../sources/catalogues.ts";
import { listSources } from "../../../sources/listing.ts";
import type { Provenance } from "../model.ts";

export interface ReportOptions {
  /** Shown at the top, such as the files that the run skipped. */
  readonly notices?: readonly string[];
  /** They head the page. */
  readonly title?: string;
  readonly author?: string;
}

/** Nothing for a file that cannot be opened, which the run has skipped too. */
async function hashOf(file: string): Promise<string | undefined> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of createReadStream(file)) hash.update(chunk);
  } catch (error) {
    return void reasonFor(error);
  }
  return hash.digest("hex");
}

/** A file's own hash. For several files, the hash of their hashes, sorted, one a line. */
async function digest(
  source: string,
  { pipes }: RunOptions,
): Promise<{ sha256: string; files?: number }> {
  const listed = listSources([source], { pipes });
  const piped = new Map(listed.map(({ file, piped }) => [file, piped && sha256Of(piped)]));
  const entries = listed.filter(({ catalogue }) => !catalogue);
  // A work in an archive is vouched for by the archive's hash.
  const files = new Set(
    entries.flatMap(({ file, beats, zipped }) => zipped?.archive ?? (beats ? [file, beats] : file)),
  );
  const hashes: string[] = [];
  for (const file of files) {
    const hash = piped.get(file) ?? (await hashOf(file));
    if (hash) hashes.push(hash);
  }
  const isOneFile =
    entries.length === listed.length &&
    (entries[0]!.named ? entries.length === 1 : files.size === 1 && entries[0]!.zipped);
  if (isOneFile) return { sha256: hashes[0]! };
  await withCatalogues(listed, async (catalogues) => {
    for (const catalogue of catalogues)
      for (const { sha256 } of catalogue.files()) hashes.push(sha256);
  });
  const lines = hashes.sort().map((hash) => `${hash}\n`);
  return { sha256: sha256Of(lines.join("")), files: lines.length };
}

type Setting = string | number | boolean | readonly number[] | undefined;

/** `inputs` lists the SOURCEs in each role. Settings that were not given are left out. */
export async function provenanceOf(
  settings: Record<string, Setting>,
  inputs: Record<string, string | readonly string[] | undefined>,
  options: RunOptions & ReportOptions,
): Promise<Provenance> {
  const hashed = [];
  for (const [role, sources = []] of Object.entries(inputs)) {
    for (const name of [sources].flat())
      hashed.push({ role, name, ...(await digest(name, options)) });
  }
  const all = { ...settings, Barlines: options.barlines ?? "auto" };
  const given = Object.entries<Setting>(all).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return [[name, value === true ? "yes" : [value].flat().join("–")]];
  });
  const { title, author } = options;
  return {
    title,
    author,
    version: manifest.version,
    settings: Object.fromEntries(given),
    inputs: hashed,
  };
}
