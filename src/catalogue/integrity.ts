// LMDB trusts its file, and a damaged page can crash the process that reads it. So a database that
// has changed since it was sealed (copied, cut short, or left by a killed writer) is first read
// from end to end by another process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../base/errors.ts";
import { naming } from "../files/disk-errors.ts";
import { writeWhole } from "../files/write.ts";
import { damaged, FILES, type Seal, sealOf, stampOf, writerOf } from "./folder.ts";

/** The seal only saves time, so a catalogue that cannot take one is used without. */
export function seal(path: string, content: Seal): void {
  try {
    writeWhole(join(path, FILES.seal), JSON.stringify(content));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** These come from a user or a limit, and never from a damaged page. */
const STOPPED = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGXCPU", "SIGXFSZ"];

/** How many commits the database has had, or nothing if it cannot be read throughout. */
async function readThrough(path: string): Promise<number | undefined> {
  const scratch = naming(tmpdir(), () => mkdtempSync(join(tmpdir(), "reprise-")));
  try {
    // Through a link, LMDB's lock file goes elsewhere and the catalogue stays untouched.
    let database = resolve(path, FILES.database);
    if (process.platform !== "win32") {
      symlinkSync(database, join(scratch, FILES.database));
      database = join(scratch, FILES.database);
    }
    const script = createRequire(import.meta.url).resolve("#verify");
    const child = spawn(process.execPath, [script, database], {
      cwd: scratch,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [output, [status, signal]] = await Promise.all([
      child.stdout.toArray(),
      once(child, "close"),
    ]);
    const [begun, outcome] = output.join("").split("\n");
    if (status === 0) return Number(outcome);
    if (begun && !outcome && !STOPPED.includes(signal)) return undefined;
    const reason = outcome || `the process that reads it through was ended (${signal ?? status})`;
    throw new InputError(`${path}: cannot check the catalogue: ${reason}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Throws unless the catalogue is sound. A running writer has seen to that. */
export async function checkIntegrity(path: string): Promise<void> {
  const { stamp, sealed, written } = naming(path, () => ({
    stamp: stampOf(path),
    sealed: sealOf(path),
    written: writerOf(path)?.state === "running",
  }));
  if (written || stamp === sealed?.stamp) return;
  naming(path, () => accessSync(join(path, FILES.database), constants.R_OK));
  const commits = await readThrough(path);
  if (stampOf(path) !== stamp) return checkIntegrity(path);
  if (commits === undefined) throw damaged(path, `${FILES.database} cannot be read throughout`);
  if (commits < (sealed?.commits ?? 0)) throw damaged(path, "its latest update is missing");
  seal(path, { stamp, commits });
}
