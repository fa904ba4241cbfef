import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { naming } from "./disk-errors.ts";

/** A list of chunks may together be larger than any one buffer. */
type Content = string | Uint8Array | readonly Uint8Array[];

function writeAll(file: number, content: Content): void {
  for (const chunk of [content].flat()) writeFileSync(file, chunk);
}

function write(path: string, content: Content, { flush = false, mode = 0o666 } = {}): void {
  const file = openSync(path, "w", mode);
  try {
    writeAll(file, content);
    if (flush) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Writes a file so that one already there is replaced only by a complete one. */
export function writeWhole(path: string, content: Content): void {
  naming(`cannot write ${path}`, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    // With stdout sent to a file, /dev/stdout is that file, and must not be replaced under it.
    if (path === "/dev/stdout" && existing?.isFile()) return writeAll(1, content);
    // A device or a pipe, such as /dev/stdout, must be written to, not replaced.
    if (existing && !existing.isFile()) return write(path, content);
    // A rename would replace a file that is marked read-only.
    if (existing) accessSync(path, constants.W_OK);
    const target = existing ? realpathSync.native(path) : path;
    const draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${process.pid}.part`);
    try {
      write(draft, content, { flush: true, mode: existing?.mode });
      renameSync(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

/** Makes a folder and those above it. Node's own recursion never ends where none can be made, as in /proc. */
export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
}
