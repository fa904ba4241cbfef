// How many threads fit in the address space, where `ulimit -v` bounds it.
import { readFileSync } from "node:fs";

/** V8 reserves 10 GiB around each WASM memory, and a thread may hold three. */
const THREAD_BYTES = 30 * 2 ** 30;
/** With it, V8 checks bounds in code and reserves nothing. */
const FLAG = "--disable-wasm-trap-handler";

function addressSpace(): number {
  try {
    const limits = readFileSync("/proc/self/limits", "utf8");
    return Number(limits.match(/^Max address space +(\d+)/m)?.[1] ?? Infinity);
  } catch {
    return Infinity;
  }
}

let told = false;

export function threadsThatFit(wanted: number, onNotice?: (message: string) => void): number {
  if ([...process.execArgv, process.env.NODE_OPTIONS].join().includes(FLAG)) return wanted;
  const most = Math.max(Math.floor(addressSpace() / THREAD_BYTES), 1);
  if (wanted <= most) return wanted;
  if (!told)
    onNotice?.(`Threads that fit within ulimit -v: ${most}. For more, set NODE_OPTIONS=${FLAG}`);
  told = true;
  return most;
}
