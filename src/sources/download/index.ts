// Fetches an archive to disk. A broken download goes on where it stopped, and a whole one is fetched
// again only if the server has another. The requests are those of RFC 9110, sections 13 and 14.
import {
  closeSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { InputError, PlaceholderError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { reasonFor } from "../../files/disk-errors.ts";
import { makeFolder } from "../../files/write.ts";
import { textOf } from "../../formats/bytes.ts";
import { notMusic } from "../../formats/foreign.ts";
import { headOf } from "../bytes.ts";
import { Copy, copyIn, folderOf, nameOf, twinOf } from "./copies.ts";

const MEGABYTE = 2 ** 20;
export const STALL_MS = 30_000;
const AGAIN = "Run the command again to go on";

/** A range counts the bytes as they are sent, so it needs a strong ETag and no encoding. */
function versionOf({ headers }: Response): string {
  if (headers.has("content-encoding")) return "";
  const tag = headers.get("etag");
  return tag?.startsWith('"') ? tag : (headers.get("last-modified") ?? "");
}

/** The whole file's size, if the response is a range of the part's version that begins at its end. */
function sizeInRange(response: Response, part: Copy, from: number): number | undefined {
  const range = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get("content-range") ?? "");
  const isSameVersion = !from || versionOf(response) === part.version;
  const fits = response.status === 206 && Number(range?.[1]) === from && isSameVersion;
  return fits ? Number(range![2]) : undefined;
}

class Download {
  readonly #url: URL;
  readonly #folder: string;
  readonly #options: RunOptions;
  readonly #part: Copy;
  readonly #stalled = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #isAnnounced = false;
  /** The most bytes that the part has had, which must grow for the asking to go on. */
  #furthest = 0;

  constructor(url: URL, folder: string, options: RunOptions) {
    this.#url = url;
    this.#folder = folder;
    this.#options = options;
    this.#part = new Copy(join(folder, "download.part"));
  }

  #expectMore(): void {
    clearTimeout(this.#timer);
    const silence = () =>
      new InputError(`the server sent nothing for ${STALL_MS / 1000} s. ${AGAIN}`);
    this.#timer = setTimeout(() => this.#stalled.abort(silence()), STALL_MS);
  }

  #request(from: number, version = ""): Promise<Response> {
    const unless = version.startsWith('"') ? "if-none-match" : "if-modified-since";
    this.#expectMore();
    return fetch(this.#url, {
      signal: this.#stalled.signal,
      headers: {
        "accept-encoding": "identity",
        ...(from
          ? { range: `bytes=${from}-`, "if-range": this.#part.version }
          : version && { [unless]: version }),
      },
    });
  }

  /** Gives the size of the part. */
  async #save(response: Response, from: number, size: number): Promise<number> {
    const { onProgress } = this.#options;
    const stage = "Downloading, in MB";
    const total = Math.ceil(size / MEGABYTE);
    const file = openSync(this.#part.path, from ? "a" : "w");
    let bytes = from;
    try {
      if (!from) this.#part.version = versionOf(response);
      for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
        writeFileSync(file, chunk);
        this.#expectMore();
        bytes += chunk.length;
        onProgress?.({ stage, done: Math.floor(bytes / MEGABYTE), total });
      }
    } finally {
      closeSync(file);
    }
    const done = Math.ceil(bytes / MEGABYTE);
    onProgress?.({ stage, done, total: done });
    return bytes;
  }

  /** Nothing while more has to be asked for. */
  async #step(): Promise<Copy | undefined> {
    const [part, earlier] = [this.#part, copyIn(this.#folder)];
    const from = part.version ? statSync(part.path).size : 0;
    const response = await this.#request(from, earlier?.version);
    const { status, statusText, headers } = response;
    if (status === 304 && !from && earlier?.version) return earlier;
    const size = sizeInRange(response, part, from);
    if (status !== 200 && size === undefined) {
      await response.body?.cancel();
      if (!from || ![206, 416].includes(status))
        throw new InputError(`the server answered ${status} ${statusText}`.trim());
      return void part.remove();
    }
    const whole = earlier ?? new Copy(join(this.#folder, nameOf(this.#url, response)));
    const start = status === 200 ? 0 : from;
    makeFolder(this.#folder);
    const verb = start ? "Going on with the download" : "Downloading";
    if (!this.#isAnnounced) this.#options.onNotice?.(`${verb} to ${whole.path}`);
    this.#isAnnounced = true;
    const length = !headers.has("content-encoding") && Number(headers.get("content-length"));
    const bytes = await this.#save(response, start, size ?? (length || Infinity));
    if (size !== undefined && bytes !== size) {
      // A server may send less than the range that was asked for.
      if (bytes < size && bytes > this.#furthest && part.version) {
        this.#furthest = bytes;
        return undefined;
      }
      part.remove();
      throw new InputError(`the server sent ${bytes} bytes of a file of ${size}`);
    }
    const standIn = notMusic(textOf(headOf(part.path)));
    if (standIn instanceof PlaceholderError) {
      part.remove();
      throw new InputError(`${standIn.message}. Give the link to the archive itself`);
    }
    // Where only the end of the connection ends the file, a break cannot be seen.
    const isSurelyWhole = size || length || headers.has("transfer-encoding");
    const { version } = part;
    renameSync(part.path, whole.path);
    whole.version = isSurelyWhole ? version : "";
    part.remove();
    const twin = !earlier && twinOf(whole);
    if (twin) rmSync(this.#folder, { recursive: true });
    return twin ? new Copy(twin) : whole;
  }

  async run(): Promise<Copy> {
    try {
      for (;;) {
        const whole = await this.#step();
        if (whole) return whole;
      }
    } finally {
      clearTimeout(this.#timer);
    }
  }
}

/** Gives the real path below `folder` at which the URL's file now lies. It is the same each time. */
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
  try {
    return realpathSync.native(
      (await new Download(url, folderOf(url, folder), options).run()).path,
    );
  } catch (error) {
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    if (!cause) throw new InputError(`${shown}: ${reasonFor(error)}`);
    throw new InputError(
      `${shown}: the connection failed (${cause.message || cause.code}). ${AGAIN}`,
    );
  }
}

/** A server may state a wrong length, so a download that could not be read whole is fetched again. */
export function distrust(path: string): void {
  new Copy(path).version = "";
}
