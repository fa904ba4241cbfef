// Arrow's IPC format, as a stream or as a file (Feather 2), one record batch at a time.
import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import lz4 from "lz4js";
import { hasTag } from "../../formats/bytes.ts";
import { checkLimit } from "../../formats/limits.ts";
import { ByteReader, type Content, joined } from "../containers/content.ts";
import { type Cells, flatten } from "./cells.ts";
import type { Needs, Row } from "./music-column.ts";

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

const RECORD_BATCH = 3;

/** Two fields of the FlatBuffers table `Message` in Arrow's Message.fbs: `header_type` and `bodyLength`. */
function parseMessage(bytes: Uint8Array): { type: number; bodyBytes: number } {
  const view = new DataView(bytes.buffer);
  const table = view.getUint32(0, true);
  const vtable = table - view.getInt32(table, true);
  const offsetOf = (field: number) =>
    4 + 2 * field < view.getUint16(vtable, true) ? view.getUint16(vtable + 4 + 2 * field, true) : 0;
  return {
    type: view.getUint8(table + offsetOf(1)),
    bodyBytes: offsetOf(3) && Number(view.getBigUint64(table + offsetOf(3), true)),
  };
}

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
  for (;;) {
    const prefix = await (isFile ? take(8) : reader.take(8));
    // Some writers pad the signature further.
    if (isFile && !prefix.some(Boolean)) continue;
    const length = prefix.length && new DataView(prefix.buffer).getUint32(4, true);
    if (!length) return;
    const metadata = await take(length);
    const { type, bodyBytes } = parseMessage(metadata);
    yield { type, bytes: joined([prefix, metadata, await take(bodyBytes)]) };
  }
}

export async function* arrowRows(content: Content, needs: Needs): AsyncGenerator<Row> {
  const schemaAndDictionaries: Uint8Array[] = [];
  let number = 0;
  for await (const { type, bytes } of messagesIn(content)) {
    if (type !== RECORD_BATCH) {
      schemaAndDictionaries.push(bytes);
      continue;
    }
    const table = tableFromIPC([...schemaAndDictionaries, bytes], {
      useBigInt: true,
      useDate: true,
    });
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
