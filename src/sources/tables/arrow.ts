// Arrow's IPC format, as a stream or as a file (Feather 2), one record batch at a time.
import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import lz4 from "lz4js";
import { hasTag } from "../../formats/bytes.ts";
import { checkLimit } from "../../formats/limits.ts";
import { ByteReader, type Content, joined } from "../containers/content.ts";
import { parseMessage } from "./arrow-message.ts";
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
    const { hasRows, bodyBytes } = parseMessage(metadata);
    yield { hasRows, bytes: joined([prefix, metadata, await take(bodyBytes)]) };
  }
}

export async function* arrowRows(content: Content, needs: Needs): AsyncGenerator<Row> {
  const schemaAndDictionaries: Uint8Array[] = [];
  let number = 0;
  for await (const { hasRows, bytes } of messagesIn(content)) {
    if (!hasRows) {
      schemaAndDictionaries.push(bytes);
      continue;
    }
    const table = tableFromIPC([...schemaAndDictionaries, bytes], {
      useBigInt: true,
      useDate: true,
    });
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
