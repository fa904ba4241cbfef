import { basename, join } from "node:path";
import { splitId } from "../base/work-id.ts";
import { naming } from "./disk-errors.ts";
import { makeFolder } from "./write.ts";

/**
 * Makes a folder, and names files in it after works: `tunes.abc#3` with the label `melody` becomes
 * `tunes-3.melody`. Names that would collide, in any case, are numbered.
 */
export function namesIn(folder: string): (work: string, label: string) => string {
  naming(`cannot write ${folder}`, () => makeFolder(folder));
  const uses = new Map<string, number>();
  return (work, label) => {
    const { path, number } = splitId(work);
    const stem = basename(path).replace(/\.\w+$/, "") + (number ? `-${number}` : "");
    const name = `${stem}.${label}`;
    const use = (uses.get(name.toLowerCase()) ?? 0) + 1;
    uses.set(name.toLowerCase(), use);
    return join(folder, use > 1 ? `${name}${use}` : name);
  };
}
