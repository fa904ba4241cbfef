// What a report records so that its result can be made again.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import manifest from "../../../package.json" with { type: "json" };
import { withSaved } from "../../catalogue/entries.ts";
import { listSources } from "../../catalogue/sources.ts";
import type { Provenance } from "../../report/html/model.ts";

export interface ReportOptions {
  /** Shown at the top, such as the files that the run skipped. */
  readonly notices?: readonly string[];
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}

/** A file's own hash. For several files, the hash of their hashes, sorted, one a line. */
async function digest(source: string): Promise<{ sha256: string; files?: number }> {
  const listed = listSources([source]);
  const entries = listed.filter(({ catalogue }) => !catalogue);
  // A work in an archive is vouched for by the archive's hash.
  const files = new Set(
    entries.flatMap(({ file, beats, zipped }) => zipped?.archive ?? (beats ? [file, beats] : file)),
  );
  const [first] = files;
  if (
    entries.length === listed.length &&
    (entries[0]!.named ? entries.length === 1 : files.size === 1 && entries[0]!.zipped)
  )
    return { sha256: await hashOf(first!) };
  const lines: string[] = [];
  for (const file of files) {
    lines.push(`${await hashOf(file)}\n`);
  }
  await withSaved(listed, async (catalogues) => {
    for (const saved of catalogues)
      for (const { sha256 } of saved.files()) lines.push(`${sha256}\n`);
  });
  const sha256 = createHash("sha256").update(lines.sort().join("")).digest("hex");
  return { sha256, files: lines.length };
}

type Setting = string | number | boolean | readonly number[] | undefined;

/** `inputs` lists the SOURCEs in each role. Settings that were not given are left out. */
export async function provenanceOf(
  settings: Record<string, Setting>,
  inputs: Record<string, readonly string[] | undefined>,
): Promise<Provenance> {
  const hashed = [];
  for (const [role, sources = []] of Object.entries(inputs)) {
    for (const name of sources) hashed.push({ role, name, ...(await digest(name)) });
  }
  const given = Object.entries(settings).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return [[name, value === true ? "yes" : [value].flat().join("–")]];
  });
  return { version: manifest.version, settings: Object.fromEntries(given), inputs: hashed };
}
