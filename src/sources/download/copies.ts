// Where a download lies. Each URL has a folder, with its file and the version that the server gave.
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { sha256Of, sha256OfSource } from "../../files/hash.ts";
import { isFile } from "../../files/paths.ts";
import { sourceOf } from "../bytes.ts";

/** A file, and beside it the ETag or the date by which the server knows that version. */
export class Copy {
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

/** What S3, CloudFront, Google, Azure and others add to a URL to sign it, anew each time. */
const SIGNING =
  /^(x-(amz|goog|oss)-.*|(aws|oss)accesskeyid|googleaccessid|key-pair-id|policy|expires?|sig(nature)?|(access_)?token|jwt|hmac|s[vtepr]|spr|sip|ss|srt|sk(oid|tid|[tesv]))$/i;

/** The rest of a query may choose the file, as in `?id=7`. */
export function folderOf(url: URL, downloads: string): string {
  const kept = url.search
    .slice(1)
    .split("&")
    .filter((pair) => pair && !SIGNING.test(pair.split("=", 1)[0]!));
  const query = kept.length ? `?${kept.join("&")}` : "";
  return join(downloads, sha256Of(url.origin + url.pathname + query).slice(0, 8));
}

const OWN_FILE = /\.(version|part)$/;

/** A file keeps the name that it first had, since its works' ids hold it. */
export function copyIn(folder: string): Copy | undefined {
  const name = existsSync(folder) && readdirSync(folder).find((each) => !OWN_FILE.test(each));
  return name ? new Copy(join(folder, name)) : undefined;
}

/** By RFC 6266, `filename*` comes before `filename`. Without either, the URL names the file. */
export function nameOf(url: URL, { headers }: Response): string {
  const header = headers.get("content-disposition") ?? "";
  const encoded = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(header)?.[1];
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]*)"|([^;]*))/i.exec(header) ?? [];
  const given = encoded ? new URLSearchParams(`n=${encoded}`).get("n") : (quoted ?? bare?.trim());
  const name = (given || url.pathname)
    .replace(/.*[/\\]/s, "")
    .replace(/%20|[^\p{L}\p{N}_.-]/gu, "_")
    .slice(-80)
    .replace(/^\.+/, "")
    .replace(OWN_FILE, "$&_");
  return name || "download";
}

function hashOf(path: string): string {
  const file = openSync(path, "r");
  try {
    return sha256OfSource(sourceOf(file));
  } finally {
    closeSync(file);
  }
}

/** An earlier download of the same name and bytes, from a URL that was signed in an unknown way. */
export function twinOf({ path }: Copy): string | undefined {
  const downloads = dirname(dirname(path));
  return readdirSync(downloads)
    .map((folder) => join(downloads, folder, basename(path)))
    .filter((each) => each !== path && isFile(each) && statSync(each).size === statSync(path).size)
    .find((each) => hashOf(each) === hashOf(path));
}
