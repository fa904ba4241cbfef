import { hasTag } from "../../formats/bytes.ts";
import type { Content } from "../containers/content.ts";

/** A file's text, a stretch at a time, decoded as `textOf` would. */
export async function* textIn({ head, chunks }: Content): AsyncGenerator<string> {
  const wide = hasTag(head, 0, "\xff\xfe") ? "utf-16le" : hasTag(head, 0, "\xfe\xff") && "utf-16be";
  const decoder = new TextDecoder(wide || "utf-8");
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
}
