import { realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { naming } from "./disk.ts";

/** Writes a file so that one already there is replaced only by a complete one. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  naming(`cannot write ${path}`, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must be written to, not replaced.
    if (existing && !existing.isFile()) return writeFileSync(path, content);
    const target = existing ? realpathSync.native(path) : path;
    const draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${process.pid}.part`);
    try {
      writeFileSync(draft, content, { flush: true, mode: existing?.mode });
      renameSync(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}
