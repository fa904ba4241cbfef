import { InputError } from "../base/errors.ts";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of the path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ENXIO: "it is not a file",
  EIO: "the disk is failing",
  ELOOP: "its links form a loop",
  ENAMETOOLONG: "the name is too long",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file would pass the size limit",
  EROFS: "the disk is read-only",
};

export const isUrl = (source: string): boolean => /^https?:\/\//i.test(source);

/** Why a path could not be used, in plain words. A fault of the program is thrown again. */
export function reasonFor(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const { code, syscall, message, path } = error as NodeJS.ErrnoException;
  if (!code || !syscall) throw error;
  if (code === "ENOENT" && path?.includes("\ufffd")) {
    return "its name is not UTF-8; rename the file, or save the list that names it as UTF-8";
  }
  if (code === "ENOENT" && isUrl(path ?? "")) {
    return "only index fetches a URL, and only one that is given to it directly";
  }
  return REASONS[code] ?? message;
}

/** Runs `action`, and names `path` in the error if the disk or the input is at fault. */
export function naming<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new InputError(`${path}: ${reasonFor(error)}`);
  }
}
