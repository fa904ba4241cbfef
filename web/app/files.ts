// Files as the user hands them over: chosen, dropped, typed, or from the examples.
import { strToU8 } from "fflate";
import { isNamedAsData } from "../../src/formats/extensions.ts";

export interface Picked {
  /** Its name, with the folders above it if a folder was chosen. */
  readonly path: string;
  readonly file: File;
}

/** Films and pictures that lie among the music would only use up the upload limit. */
const worthSending = ({ path, file }: Picked) =>
  !path.includes("/") || !/^(video|image)\//.test(file.type);

export const chosen = (files: FileList | null): Picked[] =>
  [...(files ?? [])]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(worthSending);

async function within(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  for (;;) {
    // A folder is listed a batch at a time.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(within))).flat());
  }
}

export async function dropped({ items }: DataTransfer): Promise<Picked[]> {
  const each = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? within(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(each)).flat().filter(worthSending);
}

const TABLE = /\.(jsonl|ndjson|[ct]sv)(\.gz)?$/i;

export const isCollection = (picked: readonly Picked[]): boolean =>
  picked.length > 2 ||
  picked.some(({ path }) => path.includes("/") || isNamedAsData(path) || TABLE.test(path));

export const fromBase64 = (path: string, base64: string): Picked => ({
  path,
  file: new File([Uint8Array.from(strToU8(atob(base64), true))], path),
});

/** Bare notes are enough: the headers that ABC requires are added where they are missing. */
export function fromAbc(text: string): Picked {
  const body = text.trim().replace(/\n\s*\n/g, "\n");
  const keyed = /^K:/m.test(body) ? body : body.replace(/^(?![A-Z]:)/m, "K:C\n");
  const tune = /^X:/m.test(text) ? text : `X:1\n${keyed}\n`;
  return { path: "typed.abc", file: new File([tune], "typed.abc") };
}
