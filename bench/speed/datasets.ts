// Indexing from containers against the same files in a folder, in CPU time on one thread.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteFile } from "hyparquet-writer";
import type { Indexed } from "../../src/api/index.ts";
import { count } from "../../src/report/text.ts";
import { command } from "../support/catalogues.ts";
import { filesIn, pop909 } from "../support/data.ts";
import { inScratch } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";

const ROUNDS = 2;

function compared(name: string, paths: readonly string[], scratch: string): Row[] {
  const files = paths.map((path) => new Uint8Array(readFileSync(path)));
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (const [i, bytes] of files.entries()) writeFileSync(join(folder, `${i}.mid`), bytes);
  execFileSync("tar", ["-czf", `${folder}.tar.gz`, "-C", scratch, name]);
  parquetWriteFile({
    filename: `${folder}.parquet`,
    columnData: [{ name: "music", data: files, type: "BYTE_ARRAY" }],
  });
  const forms = ["", ".tar.gz", ".parquet"];
  const best = forms.map(() => Infinity);
  const works = new Set<number>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, form] of forms.entries()) {
      const to = join(scratch, "catalogue");
      const { seconds, result } = command<Indexed>(["index", folder + form, "--to", to]);
      best[i] = Math.min(best[i]!, seconds);
      works.add(result.works);
      rmSync(to, { recursive: true });
    }
  }
  if (works.size > 1) throw new Error(`the forms of ${name} gave ${[...works]} works`);
  return [1, 2].map((i) => ({
    work: `Index ${name}, ${count(files.length)} files, from ${forms[i]}`,
    measured: `${best[i]!.toFixed(1)} s (${(best[i]! / best[0]!).toFixed(2)}× the time)`,
    baseline: `a folder, ${best[0]!.toFixed(1)} s`,
  }));
}

const datasets: Section = (data) =>
  inScratch(async (scratch) => [
    ...compared("POP909", pop909(data).all, scratch),
    ...compared(
      "MTC-FS-INST",
      filesIn(join(data, "mtc-fs-inst"), /\.krn$/).slice(0, 6000),
      scratch,
    ),
  ]);
export default datasets;
