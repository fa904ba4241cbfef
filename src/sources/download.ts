// Fetches an archive to disk. A broken download goes on where it stopped, and a whole one is fetched
// again only if the server has another. The requests are those of RFC 9110, sections 13 and 14.
import {
  closeSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError, PlaceholderError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { reasonFor } from "../files/disk-errors.ts";
import { sha256Of } from "../files/hash.ts";
import { isFile } from "../files/paths.ts";
import { makeFolder } from "../files/write.ts";
import { textOf } from "../formats/bytes.ts";
import { notMusic } from "../formats/foreign.ts";
import { headOf } from "./bytes.ts";

const MEGABYTE = 2 ** 20;

/** A file, and beside it the ETag or the date by which the server knows that version. */
class Copy {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  get version(): string {
    const path = `${this.path}.version`;
    return isFile(this.path) && isFile(path) ? readFileSync(path, "utf8") : "";
  }

  set version(version: string) {
    writeFileSync(`${this.path}.version`, version);
  }

  remove(): void {
    for (const end of ["", ".version"]) rmSync(this.path + end, { force: true });
  }
}

/** A range counts the bytes as they are sent, so it needs a strong ETag and no encoding. */
function versionOf({ headers }: Response): string {
  if (headers.has("content-encoding")) return "";
  const tag = headers.get("etag");
  return tag?.startsWith('"') ? tag : (headers.get("last-modified") ?? "");
}

function request(url: URL, whole: Copy, part: Copy, from: number): Promise<Response> {
  const { version } = whole;
  const unless = version.startsWith('"') ? "if-none-match" : "if-modified-since";
  return fetch(url, {
    headers: {
      "accept-encoding": "identity",
      ...(from
        ? { range: `bytes=${from}-`, "if-range": part.version }
        : version && { [unless]: version }),
    },
  });
}

async function save(response: Response, part: Copy, from: number, { onProgress }: RunOptions) {
  const length =
    !response.headers.has("content-encoding") && response.headers.get("content-length");
  const total = length ? Math.ceil((from + Number(length)) / MEGABYTE) : Infinity;
  const stage = "Downloading, in MB";
  const file = openSync(part.path, from ? "a" : "w");
  let bytes = from;
  try {
    if (!from) part.version = versionOf(response);
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      writeFileSync(file, chunk);
      bytes += chunk.length;
      onProgress?.({ stage, done: Math.floor(bytes / MEGABYTE), total });
    }
  } finally {
    closeSync(file);
  }
  const done = Math.ceil(bytes / MEGABYTE);
  onProgress?.({ stage, done, total: done });
}

async function update(url: URL, whole: Copy, options: RunOptions): Promise<void> {
  const part = new Copy(`${whole.path}.part`);
  const from = part.version ? statSync(part.path).size : 0;
  const response = await request(url, whole, part, from);
  const { status, statusText, headers } = response;
  if (status === 304 && !from && whole.version) return;
  const goesOn = status === 206 && headers.get("content-range")?.startsWith(`bytes ${from}-`);
  if (status !== 200 && !goesOn) {
    await response.body?.cancel();
    if (!from || ![206, 416].includes(status))
      throw new InputError(`the server answered ${status} ${statusText}`.trim());
    part.remove();
    return update(url, whole, options);
  }
  makeFolder(dirname(whole.path));
  options.onNotice?.(`${goesOn ? "Going on with the download" : "Downloading"} to ${whole.path}`);
  await save(response, part, goesOn ? from : 0, options);
  const standIn = notMusic(textOf(headOf(part.path)));
  if (standIn instanceof PlaceholderError) {
    part.remove();
    throw new InputError(`${standIn.message}. Give the link to the archive itself`);
  }
  // Where only the end of the connection ends the file, a break cannot be seen.
  const isSurelyWhole = headers.has("content-length") || headers.has("transfer-encoding");
  const { version } = part;
  renameSync(part.path, whole.path);
  whole.version = isSurelyWhole ? version : "";
  part.remove();
}

/** Gives the path below `folder` at which the URL's file now lies. It is the same each time. */
export async function download(
  typed: string,
  folder: string,
  options: RunOptions,
): Promise<string> {
  if (!URL.canParse(typed)) throw new InputError(`${typed}: it is not a valid URL`);
  const url = new URL(typed);
  // A query may hold a key, so no message or path has it.
  const shown = url.origin + url.pathname;
  if (url.username || url.password)
    throw new InputError(`${shown}: a password in a URL is not sent; download the file first`);
  const name =
    url.pathname
      .replace(/.*\//, "")
      .replace(/%20|[^\w.-]/g, "_")
      .slice(-80) || "download";
  const whole = new Copy(join(folder, sha256Of(shown + url.search).slice(0, 8), name));
  try {
    await update(url, whole, options);
  } catch (error) {
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    if (!cause) throw new InputError(`${shown}: ${reasonFor(error)}`);
    throw new InputError(
      `${shown}: the connection failed (${cause.message || cause.code}). Run the command again to go on`,
    );
  }
  return whole.path;
}
