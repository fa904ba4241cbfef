// What `index` could not read stays a gap whenever the catalogue is searched, until it is read or gone.
import { resolve } from "node:path";
import type { RunOptions, Skipped } from "../../base/run.ts";
import { liesIn } from "../../base/work-id.ts";
import type { Writer } from "../../catalogue/writer.ts";
import { formerPath } from "../../files/paths.ts";

/** The files that gave no work in one run. They are tried again whenever they are listed. */
export class Unread {
  readonly #byFile = new Map<string, Skipped[]>();

  add(file: string, skipped: Skipped[]): void {
    if (skipped.length) this.#byFile.set(file, skipped);
  }

  /** Options that enter what could not even be listed, and what another catalogue lacks. */
  noting(options: RunOptions): RunOptions {
    const onSkip = (skipped: Skipped) => {
      const work = formerPath(resolve(skipped.work));
      this.add(work, [{ ...skipped, work }]);
      options.onSkip?.(skipped);
    };
    return { ...options, onSkip };
  }

  /** They take the place of those that earlier runs found in the same SOURCEs. */
  store(writer: Writer, sources: Iterable<string>): void {
    const earlier = writer.gaps().filter(({ file, isHeld }) => !isHeld && !this.#byFile.has(file));
    const places = new Set(
      earlier.length ? Array.from(sources, (path) => formerPath(resolve(path))) : [],
    );
    for (const { file } of earlier) if (liesIn(file, places)) writer.putGaps({ file, skipped: [] });
    for (const [file, skipped] of this.#byFile) writer.putGaps({ file, skipped });
  }
}
