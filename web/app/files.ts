// Files as the user hands them over: chosen or dropped.
import { isNamedAsData } from "../../src/formats/extensions.ts";
import { someOf } from "../../src/report/text.ts";

export interface Picked {
  /** Its name, with the folders above it if a folder was chosen. */
  readonly path: string;
  readonly file: File;
}

/** What a box of the form holds. */
export interface Given {
  /** Empty where the server's own catalogue was asked for. */
  readonly files: readonly Picked[];
  /** The paths of the pictures and films that lay among them. */
  readonly leftOut?: readonly string[];
  /** The text, if it was typed. */
  readonly abc?: string;
  readonly recorded?: boolean;
  /** Which of a tunebook's tunes. */
  readonly tune?: number;
  readonly part?: string;
  /** Bars or, of a recording, seconds. They are as typed, so they may be no stretch of the song. */
  readonly stretch?: readonly [from: number, to: number];
}

export const oneFile = (file: File): Given => ({ files: [{ path: file.name, file }] });

const topsOf = (paths: readonly string[]) => [...new Set(paths.map((path) => path.split("/")[0]!))];

export function nameOf({ files, abc }: Given): string {
  if (abc !== undefined) return "the typed bars";
  return someOf(topsOf(files.map(({ path }) => path))) || "the server’s catalogue";
}

const TABLE = /\.(jsonl|ndjson|[ct]sv)(\.gz)?$/i;

export const isSong = ({ files: [first, second] }: Given): boolean =>
  !!first &&
  !second &&
  !(first.path.includes("/") || isNamedAsData(first.path) || TABLE.test(first.path));

export const merged = (all: readonly Given[]): Given => ({
  files: all.flatMap(({ files }) => files),
  leftOut: all.flatMap(({ leftOut = [] }) => leftOut),
});

/** A file or a folder that was handed over. */
export interface Handed extends Given {
  readonly name: string;
}

/** Films and pictures that lie among the music would only use up the upload limit. */
function folder(name: string, all: readonly Picked[]): Handed {
  const isSeen = ({ file }: Picked) => /^(video|image)\//.test(file.type);
  const leftOut = all.filter(isSeen).map(({ path }) => path);
  return { name, files: all.filter((each) => !isSeen(each)), leftOut };
}

const loose = (file: File): Handed => ({ name: file.name, ...oneFile(file) });

export function chosen({ files, webkitdirectory }: HTMLInputElement): Handed[] {
  if (!webkitdirectory) return [...files!].map(loose);
  const all = [...files!].map((file) => ({ path: file.webkitRelativePath, file }));
  return [folder(all[0]?.path.split("/")[0] ?? "That folder", all)];
}

async function within(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  for (;;) {
    // A folder is listed a batch at a time.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!batch.length) return found.flat();
    found.push((await Promise.all(batch.map(within))).flat());
  }
}

export async function dropped({ items }: DataTransfer): Promise<Handed[]> {
  const each = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return [folder(entry.name, await within(entry))];
    return file ? [loose(file)] : [];
  });
  return (await Promise.all(each)).flat();
}
