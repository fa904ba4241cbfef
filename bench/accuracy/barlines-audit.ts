import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { audit } from "../../src/api/audit.ts";
import type { Barlines } from "../../src/base/run.ts";
import { annotated, isOffByABeat } from "../support/barred.ts";
import { pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

/** POP909's held-out songs against its training songs, with the annotations and without. */
async function rowFor(work: string, songs: string[], data: string, folder: string): Promise<Row> {
  const among = (paths: string[]) => paths.filter((path) => songs.includes(path));
  const { train, heldOut } = pop909(data);
  const alone = (path: string) => join(folder, basename(path));
  const meanOf = async (place: (path: string) => string, barlines: Barlines) => {
    const options = { train: among(train).map(place), barlines, keys: "same", threads: 1 } as const;
    return (await audit(among(heldOut).map(place), options)).sameKey!.mean;
  };
  const truth = await meanOf((path) => path, "auto");
  const apart = (mean: number) => `${mean.toFixed(3)}, ${Math.abs(mean - truth).toFixed(3)} apart`;
  return {
    work: `${work} (${songs.length}); annotated ${truth.toFixed(3)}`,
    measured: apart(await meanOf(alone, "auto")),
    baseline: `the file's bars ${apart(await meanOf(alone, "file"))}`,
  };
}

const barlinesAudit: Section = async (data) => {
  const { all } = pop909(data);
  const songs = await annotated(all);
  const sound = all.filter((_, i) => !isOffByABeat(songs[i]!));
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  try {
    for (const path of all) copyFileSync(path, join(folder, basename(path)));
    return [
      await rowFor("Mean originality: POP909", all, data, folder),
      await rowFor("The same, less annotations that are off by a beat", sound, data, folder),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
};

export default barlinesAudit;
