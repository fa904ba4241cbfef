// Tells a recording by its first bytes, without loading anything that decodes one.
import { isZip } from "./archive.ts";
import { hasTag } from "./bytes.ts";
import { isNamedAsSound } from "./extensions.ts";

/** Notes and instruments, not sound; and a signature of two bytes that any file may begin with. */
const NOT_SOUND = ["mid", "it", "s3m", "xm", "mp1"];

/** The usual extension of a sound's or a film's kind, if its first bytes show one. */
export async function soundKindOf(head: Uint8Array): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import("file-type/core");
  const { ext = "", mime = "" } = (await fileTypeFromBuffer(head).catch(() => undefined)) ?? {};
  return /^(audio|video)\/|ogg|asf/.test(mime) && !NOT_SOUND.includes(ext) ? ext : undefined;
}

/** Sound that was cut from a stream has no signature, so its name counts too. Text has no zero byte. */
export const isSound = async (head: Uint8Array, name = ""): Promise<boolean> =>
  !hasTag(head, 0, "MThd") &&
  !isZip(head) &&
  head.includes(0) &&
  (isNamedAsSound(name) || !!(await soundKindOf(head)));
