import { isAscii, isUtf8 } from "node:buffer";
import { decoderOf, hasTag } from "../../formats/bytes.ts";
import type { Content } from "../containers/content.ts";

/** Excel saves CSV in the system's code page. The chunk's last character may be cut. */
async function encodingIn(chunk: Uint8Array): Promise<string | undefined> {
  const lines = Buffer.from(chunk)
    .toString("latin1")
    .replace(/[\x80-\xff]{1,3}$/, "")
    .split("\n");
  const accented = lines
    .map((line) => Buffer.from(line, "latin1"))
    .filter((line) => !isAscii(line));
  if (!accented.length || accented.some((line) => isUtf8(line))) return undefined;
  return (await import("../../formats/encoding.ts")).encodingOf(accented);
}

/** A file's text, a stretch at a time. The first stretch that is not ASCII shows its encoding. */
export async function* textIn({ head, chunks }: Content): AsyncGenerator<string> {
  const wide = hasTag(head, 0, "\xff\xfe") ? "utf-16le" : hasTag(head, 0, "\xfe\xff") && "utf-16be";
  const ascii = decoderOf();
  let decode = wide ? decoderOf(wide) : undefined;
  for await (const chunk of chunks) {
    if (!decode && !isAscii(chunk))
      decode = decoderOf(isUtf8(chunk) ? undefined : await encodingIn(chunk));
    yield (decode ?? ascii)(chunk);
  }
}
