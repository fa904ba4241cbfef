import { lstatSync, mkdtempSync, realpathSync } from "node:fs";
import { readdir, rm, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ownerOf, ownMark } from "../files/owner.ts";
import { unstored } from "./upload.ts";

const PREFIX = "reprise-upload-";
/** A server touches its folders this often, for those that cannot tell whether it still runs. */
const TIDY_MS = 30_000;
/** Longer than a server of 0.1.0, which touched none, allowed for an upload. */
const ABANDONED_MS = { named: 5 * 60_000, unnamed: 60 * 60_000 };

function isAbandoned(name: string): boolean {
  const stats = lstatSync(join(tmpdir(), name));
  if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
  const owner = ownerOf(name.slice(PREFIX.length));
  const age = Date.now() - stats.mtimeMs;
  return owner?.state === "ended" || age > ABANDONED_MS[owner ? "named" : "unnamed"];
}

/** The private folders of the requests in hand. */
export class UploadFolders {
  readonly #folders = new Set<string>();
  readonly #timer = setInterval(() => this.tidy(), TIDY_MS).unref();

  get size(): number {
    return this.#folders.size;
  }

  open(): string {
    try {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${ownMark()}-`)));
      this.#folders.add(folder);
      return folder;
    } catch (error) {
      throw unstored(error);
    }
  }

  discard(folder: string): Promise<void> {
    return rm(folder, { recursive: true, force: true }).finally(() => this.#folders.delete(folder));
  }

  /** Removes what killed servers left. Whatever cannot be removed now is tried again later. */
  async tidy(): Promise<void> {
    const now = new Date();
    await Promise.allSettled([...this.#folders].map((folder) => utimes(folder, now, now)));
    const names = await readdir(tmpdir()).catch(() => []);
    await Promise.allSettled(
      names.map(async (name) => {
        if (name.startsWith(PREFIX) && isAbandoned(name))
          await rm(join(tmpdir(), name), { recursive: true, force: true });
      }),
    );
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([...this.#folders].map((folder) => this.discard(folder)));
  }
}
