// Arrow's IPC format, as a stream or as a file (Feather 2), one record batch at a time.
import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import lz4 from "lz4js";
import { hasTag } from "../../formats/bytes.ts";
import { checkLimit } from "../../formats/limits.ts";
import { ByteReader, type Content, joined } from "../containers/content.ts";
import { parseMessage } from "./arrow-message.ts";
import { type Cells, flatten } from "./cells.ts";
import type { Needs, Row } from "./table.ts";

const decoding = (decode: (bytes: Uint8Array, size: number) => Uint8Array) => ({
  decode(bytes: Uint8Array, size: number) {
    checkLimit("batchBytes", size);
    return decode(bytes, size);
  },
  encode: (bytes: Uint8Array) => bytes,
});

setCompressionCodec(
  CompressionType.LZ4_FRAME,
  decoding((bytes, size) => lz4.decompress(bytes, size)),
);
setCompressionCodec(
  CompressionType.ZSTD,
  decoding((bytes, size) => decompressZstd(bytes, new Uint8Array(size))),
);

/** It stands before each message's length, since version 0.15. */
const MARK = "\xff\xff\xff\xff";

async function* messagesIn({ head, chunks }: Content) {
  const reader = new ByteReader(chunks);
  const take = async (length: number) => {
    checkLimit("batchBytes", length);
    const bytes = await reader.take(length);
    if (bytes.length < length) throw new Error("it ends inside a batch");
    return bytes;
  };
  // A file is a stream between a signature and a footer.
  const isFile = hasTag(head, 0, "ARROW1");
  if (isFile) await take(8);
  for (let hasSchema = false; ; ) {
    const first = await (isFile ? take(4) : reader.take(4));
    if (!first.length) return;
    const isMarked = hasTag(first, 0, MARK);
    const prefix = isMarked ? await take(4) : first;
    if (prefix.length < 4) throw new Error("it ends inside a batch");
    const length = new DataView(prefix.buffer).getUint32(0, true);
    // Some writers pad a file's signature further, and streams may be joined end to end.
    if (!length && isFile && hasSchema) return;
    if (!length) continue;
    hasSchema = true;
    const metadata = await take(length);
    const { bodyBytes, ...message } = parseMessage(metadata);
    const mark = Buffer.from(MARK, "latin1");
    yield { ...message, bytes: joined([mark, prefix, metadata, await take(bodyBytes)]) };
  }
}

/**
 * Lists of messages that can each be decoded alone. The decoder reads a list's dictionaries anew, so
 * a list has as many bytes of rows as of those, and the whole takes time in proportion to its size.
 */
async function* groupsIn(content: Content): AsyncGenerator<Uint8Array[]> {
  let schema: Uint8Array | undefined;
  const dictionaries = new Map<number, Uint8Array[]>();
  let batches: Uint8Array[] = [];
  let [dictionaryBytes, batchBytes] = [0, 0];
  function* release() {
    if (batches.length) yield [schema!, ...[...dictionaries.values()].flat(), ...batches];
    [batches, batchBytes] = [[], 0];
  }
  try {
    for await (const { isSchema, dictionary, bytes } of messagesIn(content)) {
      if (isSchema) {
        yield* release();
        schema = bytes;
      } else if (dictionary) {
        if (!dictionary.isDelta) {
          yield* release();
          for (const { length } of dictionaries.get(dictionary.id) ?? []) dictionaryBytes -= length;
          dictionaries.set(dictionary.id, []);
        }
        dictionaries.get(dictionary.id)!.push(bytes);
        dictionaryBytes += bytes.length;
      } else {
        batches.push(bytes);
        batchBytes += bytes.length;
        if (batchBytes >= dictionaryBytes) yield* release();
      }
    }
  } catch (error) {
    yield* release();
    throw error;
  }
  yield* release();
}

export async function* arrowRows(content: Content, needs: Needs): AsyncGenerator<Row> {
  let number = 0;
  for await (const messages of groupsIn(content)) {
    const table = tableFromIPC(messages, { useBigInt: true, useDate: true });
    checkLimit("members", number + table.numRows);
    const columns = table.names.map((name, i) => [String(name), table.getChildAt(i)] as const);
    for (let i = 0; i < table.numRows; i++) {
      if (!needs.rows(++number, number)) continue;
      const cells: Cells = Object.create(null);
      for (const [name, column] of columns) {
        if (needs.column(name)) flatten(column.at(i), name, cells);
      }
      yield { number, cells };
    }
  }
}
