import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unstored } from "./upload.ts";

/** The private folders of the requests in hand. */
export class UploadFolders {
  readonly #folders = new Set<string>();

  get size(): number {
    return this.#folders.size;
  }

  open(): string {
    try {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), "reprise-upload-")));
      this.#folders.add(folder);
      return folder;
    } catch (error) {
      throw unstored(error);
    }
  }

  discard(folder: string): Promise<void> {
    return rm(folder, { recursive: true, force: true }).finally(() => this.#folders.delete(folder));
  }

  async discardAll(): Promise<void> {
    await Promise.all([...this.#folders].map((folder) => this.discard(folder)));
  }
}
