// Which process left something on a disk that containers may share, and whether it still runs.

import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { scramble } from "../base/random.ts";

/** Linux alone has these files, and may hide them. */
function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

/** The same for all containers of one running system, where Linux says which that is. */
export const machine = (): string =>
  orNothing(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8")) || hostname();

/** Process ids mean something only within one of these. */
function processSpace(): string {
  const name = machine() + orNothing(() => readlinkSync("/proc/self/ns/pid"));
  // Every command loads this file, and node:crypto would slow its start.
  const hash = [...name].reduce((sum, sign) => scramble(sum + sign.charCodeAt(0)), 0);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** This process, in a form that suits a file's name. */
export const ownMark = (): string => `${process.pid}-${processSpace()}`;

export interface Owner {
  readonly pid: number;
  /** Of a process in another container, nothing can be told. */
  readonly state: "running" | "ended" | "elsewhere";
}

/** The process whose `ownMark` some text begins with. */
export function ownerOf(text: string): Owner | undefined {
  const [, digits, space] = text.match(/^([1-9]\d{0,8})-([\da-f]{8})\b/) ?? [];
  if (!digits) return undefined;
  const pid = Number(digits);
  if (space !== processSpace()) return { pid, state: "elsewhere" };
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return { pid, state: "ended" };
  }
  return { pid, state: "running" };
}
