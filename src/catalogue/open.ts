// Opens catalogues for reading, or for one writer at a time.

import {
  accessSync,
  existsSync,
  constants as modes,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../base/errors.ts";
import type { Barlines, RunOptions } from "../base/run.ts";
import { naming } from "../files/disk-errors.ts";
import { ownMark } from "../files/owner.ts";
import { makeFolder } from "../files/write.ts";
import { Catalogue } from "./catalogue.ts";
import { openDatabase, systemReason } from "./database.ts";
import {
  checkFormat,
  FILES,
  isCatalogue,
  isUnfinished,
  markFormat,
  sealOf,
  stampOf,
  writerOf,
} from "./folder.ts";
import { checkIntegrity, seal } from "./integrity.ts";
import { type Contents, KEY, Tables } from "./tables.ts";
import { ANALYSIS } from "./versions.ts";
import { WritableTables } from "./writable.ts";
import { Writer } from "./writer.ts";

/** An error of the disk or of LMDB, which numbers its codes, as one for the user. */
function explained(path: string, doing: string, error: unknown): unknown {
  if (error instanceof InputError) return error;
  const { code, message } = error as { code?: unknown; message: string };
  const reason = systemReason(error) ?? (typeof code === "number" && message);
  return reason ? new InputError(`${path}: cannot ${doing} the catalogue: ${reason}`) : error;
}

function opened(path: string, file: string, readOnly: boolean) {
  try {
    return openDatabase(join(path, file), readOnly);
  } catch (error) {
    if (!(error instanceof InputError)) throw explained(path, "open", error);
    throw new InputError(`${path}: cannot open the catalogue: ${error.message}`);
  }
}

/** A process opens a database once, so while that is for reading alone, its writer must wait. */
const readers = new Map<string, number>();
const READERS_POLL_MS = 10;

/** LMDB keeps a reader's pages from being reused only if the reader may write to the lock file. */
function holdsItsPages(path: string): boolean {
  try {
    accessSync(join(path, `${FILES.database}-lock`), modes.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The pages that one commit frees are reused only after the next. */
const SAFE_COMMITS = 1;

/** The catalogue as it is now. Updates that are made before `close` are not seen. */
export async function openCatalogue(
  path: string,
): Promise<{ catalogue: Catalogue; close(): Promise<void> }> {
  checkFormat(path);
  await checkIntegrity(path);
  const database = opened(path, FILES.database, true);
  const snapshot = database.useReadTransaction();
  const real = realpathSync.native(path);
  readers.set(real, (readers.get(real) ?? 0) + 1);
  const release = async () => {
    snapshot.done();
    await database.close();
    readers.set(real, readers.get(real)! - 1);
  };
  try {
    const catalogue = new Catalogue(new Tables(path, database, snapshot));
    const isHeld = holdsItsPages(path);
    const close = async () => {
      const latest = isHeld ? undefined : sealOf(path)?.commits;
      await release();
      if (latest && latest > catalogue.contents.commits + SAFE_COMMITS) {
        throw new InputError(
          `${path}: it was updated while it was read; run this again. Only a reader that may write to ${FILES.database}-lock can outlast an update.`,
        );
      }
    };
    return { catalogue, close };
  } catch (error) {
    await release();
    throw explained(path, "read", error);
  }
}

/** What a run that was killed while making a catalogue may have left. */
const isLeftover = (name: string) =>
  [FILES.turn, FILES.writer, FILES.draft, `.${FILES.marker}`].some((own) => name.startsWith(own));

function makeRoom(path: string): void {
  naming(path, () => {
    if (!existsSync(path)) makeFolder(path);
    else if (
      !statSync(path).isDirectory() ||
      !(readdirSync(path).every(isLeftover) || isCatalogue(path))
    ) {
      throw new InputError("it holds something that is not a catalogue; choose a new path");
    }
  });
}

async function create(path: string, barlines: Barlines): Promise<void> {
  const draft = join(path, FILES.draft);
  writeFileSync(draft, "");
  const database = opened(path, FILES.draft, false);
  const contents: Contents = {
    barlines,
    analysis: ANALYSIS,
    readers: {},
    commits: 0,
    works: 0,
    files: 0,
    nextWork: 0,
    nextSegment: 0,
    segments: [],
    hasContentKeys: true,
  };
  try {
    database.transactionSync(() => new Tables(path, database).putJson(KEY.contents, contents));
  } finally {
    await database.close();
    rmSync(`${draft}-lock`, { force: true });
  }
  markFormat(path);
  renameSync(draft, join(path, FILES.database));
  seal(path, { stamp: stampOf(path), commits: 0 });
}

/** The catalogues that this thread is writing to. Waiting for itself would never end. */
const beingWritten = new Set<string>();

/** Holds LMDB's own write lock, which the system releases however the process ends. */
async function inTurn<T>(path: string, options: RunOptions, use: () => Promise<T>): Promise<T> {
  const real = realpathSync.native(path);
  if (beingWritten.has(real))
    throw new InputError(`${path}: this process is already writing to it`);
  const other = writerOf(path);
  if (other?.state === "running")
    options.onNotice?.(`Waiting for process ${other.pid}, which is writing to ${path}.`);
  if (other?.state === "elsewhere")
    options.onNotice?.(`Waiting for any other container that is still writing to ${path}.`);
  beingWritten.add(real);
  try {
    const turn = opened(path, FILES.turn, false);
    try {
      return await turn.transactionSync(use);
    } finally {
      await turn.close();
    }
  } finally {
    beingWritten.delete(real);
  }
}

/** Gives `use` the only writer. With `orCreate`, a catalogue is made where there is nothing yet. */
export async function withWriter<T>(
  path: string,
  options: RunOptions & { readonly orCreate?: boolean },
  use: (writer: Writer) => Promise<T>,
): Promise<T> {
  const exists = () => isCatalogue(path) && !isUnfinished(path);
  if (exists()) {
    checkFormat(path);
    await checkIntegrity(path);
  } else if (options.orCreate) makeRoom(path);
  else throw new InputError(`${path}: it is not a catalogue`);
  try {
    return await inTurn(path, options, async () => {
      if (!exists()) await create(path, options.barlines ?? "auto");
      while (readers.get(realpathSync.native(path))) await sleep(READERS_POLL_MS);
      const database = opened(path, FILES.database, false);
      const tables = new WritableTables(path, database);
      try {
        writeFileSync(join(path, FILES.writer), JSON.stringify(ownMark()));
        return await use(new Writer(tables));
      } finally {
        rmSync(join(path, FILES.writer), { force: true });
        tables.release();
        await database.close();
      }
    });
  } catch (error) {
    throw explained(path, "write", error);
  }
}
