// Opens an LMDB database among other processes that come and go.

import { randomUUID } from "node:crypto";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { openAsClass, type RootDatabase } from "lmdb";
import { InputError } from "../base/errors.ts";
import { reasonFor } from "../files/disk-errors.ts";

export type Database = RootDatabase<Buffer, Buffer>;

/** LMDB's own 126 would refuse further scans on a large machine. */
const MOST_READERS = 2048;
/** Address space beyond the file's size. The map grows when it must. */
const SPARE_MAP_BYTES = 2 ** 26;
/** More than a new lock file and a new database begin with. */
const FIRST_BYTES = 2 ** 16;
const PLACE_WAIT_MS = 5000;
const REOPENING = { mostWaitMs: 100, giveUpMs: 10_000 };

/** LMDB writes a new lock file through a map, where a full disk is a signal and no error. */
function checkRoomForLock(path: string): void {
  if (statSync(`${path}-lock`, { throwIfNoEntry: false })?.blocks) return;
  const probe = `${path}-${randomUUID()}`;
  try {
    writeFileSync(probe, new Uint8Array(FIRST_BYTES));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // Where nothing may be written, a reader does without a lock file.
    if (code !== "ENOSPC" && code !== "EDQUOT") return;
    rmSync(probe, { force: true });
    throw error;
  }
  rmSync(probe);
}

const optionsFor = (path: string, readOnly: boolean) =>
  ({
    path,
    noSubdir: true,
    readOnly,
    encoding: "binary",
    keyEncoding: "binary",
    overlappingSync: false,
    maxReaders: MOST_READERS,
    // Windows would make the file as large as the map.
    ...(process.platform !== "win32" && {
      mapSize: (statSync(path, { throwIfNoEntry: false })?.size ?? 0) + SPARE_MAP_BYTES,
    }),
  }) as const;

interface Store {
  new (name: null, options: object): Database;
  prototype: Database;
}

/** The library's `open` leaves the lock file held when it fails, which would shut all others out. */
function openOnce(path: string, readOnly: boolean): Database {
  const options = optionsFor(path, readOnly);
  const Store = openAsClass(options) as unknown as Store;
  const began = performance.now();
  try {
    // A place among the readers comes first, since a writer's start does not notice a failed lock.
    Store.prototype.useReadTransaction.call({ emit() {} }).done();
    return new Store(null, { ...options, isRoot: true });
  } catch (error) {
    void Store.prototype.close.call({ isRoot: true });
    // The library gives up without a code, after a long wait for that place.
    if (!(error instanceof TypeError && performance.now() - began > PLACE_WAIT_MS)) throw error;
    throw new InputError(
      `another container keeps it open with the same process id (${process.pid}), and LMDB tells its users apart by that. Wait for it, or let the containers share their process ids (docker run --pid=host).`,
    );
  }
}

/**
 * The last process to close a database destroys its mutexes, and one that opens it at that moment
 * finds them so. They are made anew once everyone has let go.
 */
export function openDatabase(path: string, readOnly: boolean): Database {
  checkRoomForLock(path);
  const began = performance.now();
  for (let most = 2; ; most = Math.min(2 * most, REOPENING.mostWaitMs)) {
    try {
      return openOnce(path, readOnly);
    } catch (error) {
      const isLate = performance.now() - began > REOPENING.giveUpMs;
      if ((error as { code?: unknown }).code !== constants.errno.EINVAL || isLate) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * most);
  }
}

/** Sets the lock file's count of commits right, as every opening does, and closes at once. */
export function recount(path: string): void {
  const Store = openAsClass(optionsFor(path, true)) as unknown as Store;
  void Store.prototype.close.call({ isRoot: true });
}

const REASONS: Record<string, string> = {
  // LMDB reports a write that the disk cut short as EIO.
  EIO: "the disk is full or failing",
  ENOMEM: "it does not fit in the address space that this process may use (see ulimit -v)",
};

/** Why the system refused something, in plain words. Nothing for any other error. */
export function systemReason(error: unknown): string | undefined {
  const { code, message, syscall } = error as { code?: unknown; message: string; syscall?: string };
  // LMDB numbers its codes, and those of its own are negative.
  const name = syscall
    ? code
    : Object.entries(constants.errno).find(([, number]) => number === code)?.[0];
  if (typeof name !== "string") return undefined;
  return REASONS[name] ?? reasonFor({ code: name, message, syscall: "lmdb" });
}
