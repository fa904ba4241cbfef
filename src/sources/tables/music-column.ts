// Finds a table's music column by the content of its first rows, and gives each row's music.
import { InputError, NotMusicError } from "../../base/errors.ts";
import type { Metadata } from "../../catalogue/collection.ts";
import { HEAD_BYTES } from "../../formats/bytes.ts";
import { DECODE_TOKENS } from "../../formats/foreign.ts";
import { formatOf } from "../../formats/index.ts";
import type { Content } from "../containers/content.ts";
import { type Cells, describes, fileIn, holdsNumbers, mayBeFile, metadataIn } from "./cells.ts";

export interface Row {
  /** From 1. */
  readonly number: number;
  readonly cells: Cells;
  /** Why it could not be parsed. */
  readonly fault?: string;
  /** A part of a JSON document that is a row only if it has the music column. */
  readonly isIncidental?: boolean;
}

/** What a reader may leave out. It wants less once the music column is known. */
export interface Needs {
  readonly name: string;
  column(name: string): boolean;
  rows(first: number, last: number): boolean;
}

export type Table = (content: Content, needs: Needs) => AsyncIterable<Row>;

interface Request {
  readonly name: string;
  /** The user's choice, which holds for the tables that have such a column. */
  readonly columns?: readonly string[];
  readonly rows?: readonly number[];
  /** It is a fault if the table holds no music. */
  readonly isExpected: boolean;
}

const SAMPLE = { rows: 100, rowsWithoutMusic: 1000, bytes: 2 ** 24 };
/** A column with fewer pieces than this share of another's only quotes one now and then. */
const RIVAL_SHARE = 0.25;

const listed = (columns: readonly string[]) =>
  columns
    .slice(0, 12)
    .map((column) => JSON.stringify(column))
    .join(", ") + (columns.length > 12 ? ` and ${columns.length - 12} more` : "");

class Sample {
  readonly rows: Row[] = [];
  readonly #pieces = new Map<string, number>();
  readonly #numbers = new Set<string>();
  #bytes = 0;

  async add(row: Row): Promise<void> {
    this.rows.push(row);
    for (const column of Object.keys(row.cells)) {
      const file = mayBeFile(row.cells[column]) ? fileIn(row.cells, column) : undefined;
      this.#bytes += file?.length ?? 0;
      const isMusic =
        file &&
        (await formatOf(file.subarray(0, HEAD_BYTES)).then(
          (format) => format !== "audio",
          () => false,
        ));
      this.#pieces.set(column, (this.#pieces.get(column) ?? 0) + (isMusic ? 1 : 0));
      if (holdsNumbers(row.cells[column])) this.#numbers.add(column);
    }
  }

  get isFull(): boolean {
    const { length } = this.rows;
    if (this.#bytes > SAMPLE.bytes || length >= SAMPLE.rowsWithoutMusic) return true;
    return length % SAMPLE.rows === 0 && length > 0 && [...this.#pieces.values()].some(Boolean);
  }

  /** Throws unless one column is the music. */
  choose({ columns = [], isExpected }: Request): string {
    const all = [...this.#pieces.keys()];
    const chosen = all.filter((column) =>
      columns.some((name) => column === name || column.startsWith(`${name}.`)),
    );
    if (chosen.length === 1 && (isExpected || this.#pieces.get(chosen[0]!))) return chosen[0]!;
    const among = chosen.length ? chosen : all;
    const most = among.reduce((most, column) => Math.max(most, this.#pieces.get(column)!), 1);
    const likely = among.filter((column) => this.#pieces.get(column)! >= most * RIVAL_SHARE);
    if (likely.length === 1) return likely[0]!;
    if (likely.length) {
      throw new InputError(`the columns ${listed(likely)} all hold music; pick one with --column`);
    }
    const tokens = [...this.#numbers].find((column) => /token|ids\b/i.test(column));
    const numbers = tokens ?? (isExpected ? [...this.#numbers][0] : undefined);
    if (numbers) throw new InputError(`its column "${numbers}" holds ${DECODE_TOKENS}`);
    const broken = this.rows.find(({ fault }) => fault);
    if (broken) throw new InputError(`row ${broken.number}: ${broken.fault}`);
    throw new (isExpected ? InputError : NotMusicError)(
      all.length
        ? `no column holds MIDI, ABC or a score in its first rows; it has ${listed(all)}`
        : "it is a table without rows",
    );
  }
}

interface Music {
  readonly number: number;
  readonly bytes?: Uint8Array;
  readonly described?: Metadata;
  readonly fault?: string;
}

export async function* musicIn(
  table: Table,
  content: Content,
  request: Request,
): AsyncGenerator<Music> {
  const wanted = request.rows && new Set(request.rows);
  const last = request.rows?.reduce((a, b) => Math.max(a, b), 0) ?? Infinity;
  let music: string | undefined;
  const rows = table(content, {
    name: request.name,
    column: (name) => !music || describes(name) || `${music}.`.startsWith(`${name}.`),
    rows: (from, to) =>
      !music ||
      !wanted ||
      wanted.has(from) ||
      (from < to && request.rows!.some((row) => row > from && row <= to)),
  })[Symbol.asyncIterator]();
  try {
    const sample = new Sample();
    let breakage: { error: unknown } | undefined;
    try {
      while (!sample.isFull) {
        const { done, value } = await rows.next();
        if (done) break;
        await sample.add(value);
      }
    } catch (error) {
      // The rows before a break are still read.
      if (!sample.rows.length) throw error;
      breakage = { error };
    }
    try {
      music = sample.choose(request);
    } catch (error) {
      throw breakage?.error ?? error;
    }
    let passedOver = 0;
    for (;;) {
      const row: Row | undefined = sample.rows.shift() ?? (await rows.next()).value;
      if (!row) break;
      if (row.isIncidental && !(music in row.cells)) {
        passedOver++;
        continue;
      }
      const number = row.number - passedOver;
      if (wanted?.has(number) ?? true) {
        const bytes = fileIn(row.cells, music);
        if (bytes) yield { number, bytes, described: metadataIn(row.cells, music) };
        else yield { number, fault: row.fault ?? `it has nothing in the column "${music}"` };
      }
      if (number >= last) return;
    }
    if (breakage) throw breakage.error;
  } finally {
    await rows.return?.();
  }
}
