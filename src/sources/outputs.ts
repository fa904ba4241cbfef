// Keeps what a command writes off what the user already has.
import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError, NotMusicError } from "../base/errors.ts";
import { isCatalogue } from "../catalogue/folder.ts";
import { naming } from "../files/disk-errors.ts";
import { containerOf } from "../formats/containers.ts";
import { formatOf } from "../formats/index.ts";
import { headOf } from "./bytes.ts";

const statOf = (path: string) =>
  naming(`cannot write ${path}`, () => statSync(path, { throwIfNoEntry: false, bigint: true }));

/** Whether two paths lead to one file that exists, by any links. */
export function isSameFile(a: string, b: string): boolean {
  if (!existsSync(a) || !existsSync(b)) return false;
  const [first, second] = [statOf(a)!, statOf(b)!];
  return first.isFile() && first.dev === second.dev && first.ino === second.ino;
}

/** Throws if the file at `path` is music by its content, even of a kind that is not read, or a catalogue's. */
export async function refuseMusic(path: string): Promise<void> {
  if (!statOf(path)?.isFile()) return;
  const refusal = (what: string) => new InputError(`${path} is ${what}; choose another name`);
  if (isCatalogue(dirname(realpathSync.native(path)))) throw refusal("part of a catalogue");
  const isMusic = await formatOf(naming(`cannot write ${path}`, () => headOf(path))).then(
    () => true,
    (error) => !(error instanceof NotMusicError),
  );
  if (isMusic) throw refusal("a music file");
  if (await holdsMusic(path)) throw refusal("a data set");
}

/** Whether a table or an archive has a work, as a report's own CSV has not. */
async function holdsMusic(path: string): Promise<boolean> {
  if (!containerOf(headOf(path), path)) return false;
  const { Walk } = await import("./containers/walk.ts");
  const entry = { id: path, file: path, source: path, named: false, container: {} };
  for await (const { unpacked, fault } of new Walk(entry).entries()) {
    if (unpacked || fault?.includes("--column")) return true;
  }
  return false;
}

/** Throws if `writeWhole` would, so that no work is done whose result cannot be kept. */
export function checkWritable(path: string): void {
  const stats = statOf(path);
  naming(`cannot write ${path}`, () => {
    if (stats?.isDirectory()) throw new InputError("it is a folder");
    if (stats) accessSync(path, constants.W_OK);
    else if (!existsSync(dirname(path))) throw new InputError("its folder does not exist");
    else accessSync(dirname(path), constants.W_OK);
  });
}

/** Music cannot be told from the user's own, so only `overwrite` lets it replace a file that differs. */
export function checkFree(path: string, music: Uint8Array, overwrite = false): void {
  const stats = statOf(path);
  if (overwrite || !stats?.isFile() || !stats.size || path === "/dev/stdout") return;
  const isSame = () => naming(`cannot write ${path}`, () => readFileSync(path).equals(music));
  if (Number(stats.size) !== music.length || !isSame()) {
    throw new InputError(`${path} exists; choose another name, or give --overwrite`);
  }
}
