// A work's id is its file's path, with `#3` after it for the third piece of a file that holds several.
// A member of an archive, `set.tar/a.mid`, and a row of a table, `set.csv#3`, each count as a file.

/** The path and the number that an id is made of, if it ends in a number. */
export function splitId(id: string): { path: string; number?: number } {
  const [, path, number] = id.match(/^(.+)#([1-9]\d*)$/s) ?? [];
  return path === undefined ? { path: id } : { path, number: Number(number) };
}

export const joinId = (path: string, number?: number): string =>
  number ? `${path}#${number}` : path;

/** What an id has after a container's, such as "/a.mid" or "#3", if it is that or lies in it. */
export const endBelow = (container: string, id: string): string | undefined =>
  id.startsWith(container) && /^([/#]|$)/.test(id.slice(container.length))
    ? id.slice(container.length)
    : undefined;

/** An id cut off before each `/` and `#`, and then whole: all that the work may lie in. */
export const stepsTo = (id: string): string[] =>
  Array.from(id.matchAll(/[/#]|$/g), ({ index }) => id.slice(0, index));

/** Whether a file is one of some places, or lies in one. */
export const liesIn = (file: string, places: ReadonlySet<string>): boolean =>
  stepsTo(file.replaceAll("\\", "/")).some(({ length }) => places.has(file.slice(0, length)));

interface Located {
  readonly id: string;
  /** The real path of its file. */
  readonly file: string;
}

/** Which of its file's pieces a work is, from 1. The file's own name may end as an id does. */
export function pieceNumber({ id, file }: Located): number {
  const { path, number = 1 } = splitId(id);
  return splitId(file).number === number && splitId(path).number !== number ? 1 : number;
}

/** The same for a work wherever it is kept, and however its path was typed. */
export const identityOf = (label: Located): string => `${label.file}#${pieceNumber(label)}`;
