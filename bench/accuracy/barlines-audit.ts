import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { audit } from "../../src/api/audit.ts";
import type { Barlines } from "../../src/music/barlines/index.ts";
import { pop909 } from "../support/data.ts";
import type { Section } from "../support/section.ts";

/** POP909's held-out songs against its training songs, with the annotations and without. */
const barlinesAudit: Section = async (data) => {
  const { train, heldOut } = pop909(data);
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  const alone = (path: string) => {
    const copy = join(folder, basename(path));
    copyFileSync(path, copy);
    return copy;
  };
  const meanOf = async (place: (path: string) => string, barlines: Barlines) => {
    const options = { train: train.map(place), barlines, keys: "same", threads: 1 } as const;
    return (await audit(heldOut.map(place), options)).sameKey.mean;
  };
  try {
    const annotated = await meanOf((path) => path, "auto");
    const apart = (mean: number) =>
      `${mean.toFixed(4)}, ${Math.abs(mean - annotated).toFixed(4)} apart`;
    return [
      {
        work: `POP909's mean originality; ${annotated.toFixed(4)} with annotated downbeats`,
        measured: apart(await meanOf(alone, "auto")),
        baseline: `the file's bars ${apart(await meanOf(alone, "file"))}`,
        target: "within 0.01",
      },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
};

export default barlinesAudit;
