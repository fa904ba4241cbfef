// Parquet, one page of each column at a time, since a row group may be the whole file.
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import {
  type ColumnMetaData,
  type Compressors,
  type DecodedArray,
  parquetMetadataAsync,
} from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import {
  getMaxDefinitionLevel,
  getMaxRepetitionLevel,
  getSchemaPath,
} from "hyparquet/src/schema.js";
import { compressors as portable } from "hyparquet-compressors";
import type { ByteSource } from "../../formats/archive.ts";
import { checkLimit } from "../../formats/limits.ts";
import { type Content, joined, withSource } from "../containers/content.ts";
import { type Cells, flatten } from "./cells.ts";
import type { Needs, Row } from "./music-column.ts";

const compressors: Compressors = {
  ...portable,
  GZIP: (bytes, maxOutputLength) => joined([gunzipSync(bytes, { maxOutputLength })]),
  BROTLI: (bytes, maxOutputLength) => joined([brotliDecompressSync(bytes, { maxOutputLength })]),
};

type SchemaPath = ReturnType<typeof getSchemaPath>;

function readerAt(source: ByteSource, offset: number, length: number) {
  const bytes = source.read(offset, Math.min(length, source.size - offset));
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** A header does not state its length, and its statistics may hold whole values. */
function headerAt(source: ByteSource, offset: number) {
  for (let length = 2 ** 10; ; length *= 16) {
    const reader = readerAt(source, offset, length);
    try {
      const header = parquetHeader(reader);
      if (reader.offset < length) return { header, bodyAt: offset + reader.offset };
    } catch (error) {
      if (offset + length >= source.size || length > 2 ** 24) throw error;
    }
  }
}

/** The pages of one column in one row group. */
function* pagesOf(source: ByteSource, column: ColumnMetaData, schemaPath: SchemaPath) {
  const decoder = {
    ...column,
    pathInSchema: column.path_in_schema,
    element: schemaPath.at(-1)!.element,
    schemaPath,
    parsers: DEFAULT_PARSERS,
    compressors,
    utf8: false,
  };
  let dictionary: DecodedArray | undefined;
  let at = Number(column.dictionary_page_offset || column.data_page_offset);
  for (const end = at + Number(column.total_compressed_size); at < end; ) {
    const { header, bodyAt } = headerAt(source, at);
    const { compressed_page_size: packed, uncompressed_page_size: size } = header;
    if (!(packed >= 0 && size >= 0)) throw new Error("a page has no size");
    const values = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
    checkLimit("batchBytes", Math.max(packed, size, 8 * values));
    const page = readPage(readerAt(source, bodyAt, packed), header, decoder, dictionary, 0);
    at = bodyAt + packed;
    if (header.type === "DICTIONARY_PAGE") dictionary = convert(page.data!, decoder);
    else yield page;
  }
}

/** Each row's value. Lists within lists come as one list. */
function* valuesOf(pages: ReturnType<typeof pagesOf>, schemaPath: SchemaPath): Generator<unknown> {
  const defined = getMaxDefinitionLevel(schemaPath);
  const isList = getMaxRepetitionLevel(schemaPath) > 0;
  let list: unknown[] | undefined;
  for (const { data = [], definitionLevels, repetitionLevels } of pages) {
    let next = 0;
    for (let i = 0; i < (definitionLevels?.length || data.length); i++) {
      const value = (definitionLevels?.[i] ?? defined) === defined ? data[next++] : null;
      if (!isList) yield value;
      else if (repetitionLevels?.[i]) list!.push(value);
      else {
        if (list) yield list;
        list = [value];
      }
    }
  }
  if (list) yield list;
}

/** Without the two levels that Parquet puts inside a list. */
const nameOf = (path: readonly string[]) =>
  path.join(".").replace(/\.list\.(element|item)(?=\.|$)/g, "");

async function* rowsIn(source: ByteSource, needs: Needs): AsyncGenerator<Row> {
  const { schema, row_groups } = await parquetMetadataAsync(
    {
      byteLength: source.size,
      slice(from, to = source.size) {
        checkLimit("batchBytes", to - from);
        return joined([source.read(from, to - from)]).buffer as ArrayBuffer;
      },
    },
    { geoparquet: false },
  );
  let before = 0;
  for (const group of row_groups) {
    const first = before + 1;
    before += Number(group.num_rows);
    let columns = group.columns.map(({ meta_data }) => {
      const schemaPath = getSchemaPath(schema, meta_data!.path_in_schema);
      const values = valuesOf(pagesOf(source, meta_data!, schemaPath), schemaPath);
      return { name: nameOf(meta_data!.path_in_schema), values };
    });
    if (!needs.rows(first, before)) continue;
    for (let number = first; number <= before; number++) {
      columns = columns.filter(({ name }) => needs.column(name));
      const cells: Cells = Object.create(null);
      for (const { name, values } of columns) {
        const { done, value } = values.next();
        if (done) throw new Error(`its column ${name} ends early`);
        flatten(value, name, cells);
      }
      yield { number, cells };
    }
  }
}

export const parquetRows = (content: Content, needs: Needs): AsyncGenerator<Row> =>
  withSource(content, (source) => rowsIn(source, needs));
