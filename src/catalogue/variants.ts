// Catalogues from two machines may hold different music at one path. The later one's file is then
// known by that path and the start of its hash: `/songs/a.mid~1f0c93ab`.

const MARK = /~[\da-f]{8}$/;

export const withoutMark = (file: string): string => file.replace(MARK, "");

export const variantPath = (file: string, sha256: string): string =>
  `${withoutMark(file)}~${sha256.slice(0, 8)}`;
