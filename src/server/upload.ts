// Streams a request's files into a folder of its own, so that memory does not grow with them.
import { closeSync, existsSync, openSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { dirname, join } from "node:path";
import { Busboy, type BusboyHeaders } from "@fastify/busboy";
import { reasonFor } from "../files/disk-errors.ts";
import { makeFolder } from "../files/write.ts";
import { count } from "../report/text.ts";
import { Refusal } from "./refusal.ts";
import type { FileField, Sources } from "./requests.ts";

export const MEGABYTE = 2 ** 20;
const MOST_FILES = 50_000;
const MOST_SETTINGS = 50;
const DEEPEST = 12;
/** In characters, which at four bytes each still fit a file system's 255. */
const LONGEST_NAME = 60;
const FORBIDDEN = process.platform === "win32" ? /[\p{Cc}<>:"|?*]/gu : /\p{Cc}/gu;

function shortened(name: string): string {
  if (Buffer.byteLength(name) <= 4 * LONGEST_NAME) return name;
  return [...name].slice(-LONGEST_NAME).join("");
}

/** The sender's name for a file, as a path that cannot leave the folder it is joined to. */
export function safePath(name: string): string {
  const steps = name
    .replaceAll("%22", '"')
    .split(/[\\/]/)
    .filter((step) => !/^[. ]*$/.test(step))
    .map((step) => shortened(step.replace(FORBIDDEN, "_")));
  return steps.length ? join(...steps.slice(-DEEPEST)) : "upload";
}

function unused(path: string): string {
  let free = path;
  for (let n = 2; existsSync(free); n++) free = path.replace(/(\.[^.\\/]*)?$/, ` (${n})$&`);
  return free;
}

export interface Upload {
  readonly sources: Sources;
  readonly settings: [name: string, text: string][];
}

export const tooLarge = (mostBytes: number) =>
  new Refusal(
    413,
    `The upload is larger than this server's limit of ${count(mostBytes / MEGABYTE)} MB. Give a large collection to serve with --in, or raise --max-upload.`,
  );

/** A fault of the disk as a refusal, and any other error as it is. */
export const unstored = (error: unknown): unknown =>
  error instanceof Error && "syscall" in error
    ? new Refusal(507, `The upload cannot be stored: ${reasonFor(error)}.`)
    : error;

function parserFor({ headers }: IncomingMessage) {
  if (!/^multipart\/form-data;.*boundary=/i.test(headers["content-type"] ?? "")) {
    throw new Refusal(415, "Send the files as multipart/form-data.");
  }
  return new Busboy({
    headers: headers as BusboyHeaders,
    preservePath: true,
    limits: { files: MOST_FILES, fields: MOST_SETTINGS, fieldSize: 1000 },
  });
}

/** Each field's files go below `folder/FIELD`. A lone file is its own SOURCE; several are a folder. */
export function receive(
  request: IncomingMessage,
  folder: string,
  fields: readonly FileField[],
  mostBytes: number,
): Promise<Upload> {
  const parser = parserFor(request);
  const sources: Sources = {};
  const settings: Upload["settings"] = [];
  const open = new Set<number>();
  let bytes = 0;
  let failed = false;

  return new Promise((resolve, reject) => {
    function fail(error: unknown): void {
      failed = true;
      for (const descriptor of open) closeSync(descriptor);
      open.clear();
      request.unpipe(parser).resume();
      reject(error);
    }
    function storing(action: () => void): void {
      try {
        if (!failed) action();
      } catch (error) {
        fail(unstored(error));
      }
    }
    const broken = () => fail(new Refusal(400, "The upload is cut off or malformed."));

    function create(name: string, filename: string): number {
      const field = fields.find((each) => each === name);
      if (!field)
        throw new Refusal(400, `No file is taken as "${name}". Use ${fields.join(", ")}.`);
      const path = unused(join(folder, field, safePath(filename)));
      makeFolder(dirname(path));
      const descriptor = openSync(path, "wx");
      open.add(descriptor);
      sources[field] = [sources[field] ? join(folder, field) : path];
      return descriptor;
    }

    parser.on("file", (name, stream, filename = "") => {
      let descriptor: number | undefined;
      const write = (chunk: Buffer | "") =>
        storing(() => {
          descriptor ??= create(name, filename);
          writeFileSync(descriptor, chunk);
        });
      // A form's file input that was left empty comes without a name or bytes, and is no file.
      if (filename) write("");
      stream.on("error", broken).on("data", write);
      stream.on("end", () => open.delete(descriptor!) && closeSync(descriptor!));
    });
    parser.on("field", (name, text) => settings.push([name, text]));
    parser.on("filesLimit", () => {
      fail(new Refusal(413, `Send at most ${count(MOST_FILES)} files, or zip them.`));
    });
    parser.on("fieldsLimit", () => fail(new Refusal(400, "There are too many settings.")));
    parser.on("error", broken);
    parser.on("finish", () => resolve({ sources, settings }));
    request.on("error", broken);
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > mostBytes && !failed) fail(tooLarge(mostBytes));
    });
    request.pipe(parser);
  });
}
