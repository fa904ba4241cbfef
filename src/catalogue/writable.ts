// The tables as their one writer uses them.
//
// A process that opens an LMDB database copies its count of commits into the lock file, without a
// lock. If a commit lands meanwhile, the count falls behind: reads then miss that commit, and the
// next one would overwrite it. So the writer checks the count at each step.

import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { ABORT } from "lmdb";
import { InputError } from "../base/errors.ts";
import { FILES } from "./folder.ts";
import { type Contents, KEY, Tables } from "./tables.ts";

const MOST_RECOUNTS = 20;

export class WritableTables extends Tables {
  /** Makes `change` in one transaction. Later reads see it. */
  commit(change: () => void): void {
    const { database } = this;
    const commitsSeen = () => this.json<Contents>(KEY.contents).commits;
    let commits = 0;
    this.release();
    this.#untilRight(() => {
      const outcome = database.transactionSync(() => {
        const { env } = database as unknown as { env: { info(): { lastTxnId: number } } };
        if (database.getWriteTxnId() !== env.info().lastTxnId + 1) return ABORT;
        change();
        commits = commitsSeen();
        return true;
      });
      return outcome === true;
    });
    this.#untilRight(() => {
      this.release();
      this.within.transaction = database.useReadTransaction();
      return commitsSeen() === commits;
    });
  }

  /** Lets go of the state that reads see. */
  release(): void {
    this.within.transaction?.done();
    this.within.transaction = undefined;
    this.database.resetReadTxn();
  }

  /** Only another process can open the database anew. */
  #untilRight(attempt: () => boolean): void {
    for (let recounts = 0; !attempt(); recounts++) {
      if (recounts === MOST_RECOUNTS)
        throw new InputError(`${this.path}: its lock file is out of step; run this again`);
      const script = createRequire(import.meta.url).resolve("#verify");
      spawnSync(process.execPath, [script, resolve(this.path, FILES.database), "--recount"]);
    }
  }
}
