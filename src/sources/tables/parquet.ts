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
import { NoMusicColumnError } from "./sample.ts";
import type { Needs, Request, Row, Table } from "./table.ts";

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

/** Each row's value. A list's item is itself a list where several values lie in it, at any depth. */
function* valuesOf(pages: ReturnType<typeof pagesOf>, schemaPath: SchemaPath): Generator<unknown> {
  const defined = getMaxDefinitionLevel(schemaPath);
  const depth = getMaxRepetitionLevel(schemaPath);
  let list: unknown[] | undefined;
  for (const { data = [], definitionLevels, repetitionLevels } of pages) {
    let next = 0;
    for (let i = 0; i < (definitionLevels?.length || data.length); i++) {
      const value = (definitionLevels?.[i] ?? defined) === defined ? data[next++] : null;
      const level = repetitionLevels?.[i] ?? 0;
      const isInner = depth > 1 && typeof value !== "number" && typeof value !== "bigint";
      if (!depth) yield value;
      else if (level > 1 && Array.isArray(list!.at(-1))) (list!.at(-1) as unknown[]).push(value);
      else if (level) list!.push(isInner ? [value] : value);
      else {
        if (list) yield list;
        list = [isInner ? [value] : value];
      }
    }
  }
  if (list) yield list;
}

const LIST_LEVELS = /\.list\.(?:element|item)(?=\.|$)/;

/** A column's name without the two levels that Parquet puts inside a list, cut at its first list. */
function nameOf(path: readonly string[]): { name: string; inItem: string } {
  const [name, ...inner] = path.join(".").split(LIST_LEVELS);
  return { name: name!, inItem: inner.join("").slice(1) };
}

const isNumberList = ({ type }: ColumnMetaData, schemaPath: SchemaPath) =>
  getMaxRepetitionLevel(schemaPath) > 0 && !type.includes("BYTE_ARRAY");

async function* rowsIn(
  source: ByteSource,
  needs: Needs,
  takesNumbers: (name: string) => boolean,
): AsyncGenerator<Row> {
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
    let columns = group.columns.flatMap(({ meta_data }) => {
      const schemaPath = getSchemaPath(schema, meta_data!.path_in_schema);
      const { name, inItem } = nameOf(meta_data!.path_in_schema);
      if (isNumberList(meta_data!, schemaPath) && !takesNumbers(name)) return [];
      const values = valuesOf(pagesOf(source, meta_data!, schemaPath), schemaPath);
      return { name, inItem, values };
    });
    if (!needs.rows(first, before)) continue;
    for (let number = first; number <= before; number++) {
      columns = columns.filter(({ name }) => needs.column(name));
      const row: Cells = Object.create(null);
      for (const { name, inItem, values } of columns) {
        const { done, value } = values.next();
        if (done) throw new Error(`its column ${name} ends early`);
        const isNumbers = Array.isArray(value) && /number|bigint/.test(typeof value[0]);
        if (!inItem || isNumbers) row[inItem ? `${name}.${inItem}` : name] = value;
        else {
          // Each field of a list's items is a column of its own.
          const items = (row[name] ?? []) as Cells[];
          row[name] = (value as unknown[]).map((each, i) => ({ ...items[i], [inItem]: each }));
        }
      }
      const cells: Cells = Object.create(null);
      for (const name in row) flatten(row[name], name, cells);
      yield { number, cells };
    }
  }
}

/**
 * Lists of numbers, such as tokens or samples, can be many times the size of the music. They are
 * decoded only if the user names them, or if `read` finds no music without them.
 */
export const inParquet = <T>(
  content: Content,
  { columns = [] }: Request,
  read: (table: Table) => AsyncIterable<T>,
): AsyncGenerator<T> =>
  withSource(content, async function* (source) {
    const isNamed = (name: string) => columns.some((each) => `${each}.`.startsWith(`${name}.`));
    try {
      yield* read((_, needs) => rowsIn(source, needs, isNamed));
    } catch (error) {
      if (!(error instanceof NoMusicColumnError)) throw error;
      yield* read((_, needs) => rowsIn(source, needs, () => true));
    }
  });
