// Gives the music in each row of a table.
import { InputError } from "../../base/errors.ts";
import type { Metadata } from "../../catalogue/collection.ts";
import { type Content, joined } from "../containers/content.ts";
import { type Cells, describes, fileIn, metadataIn } from "./cells.ts";
import { chatOf } from "./chat.ts";
import { musicAt, Sample } from "./sample.ts";
import type { Request, Row, Table } from "./table.ts";

export interface Music {
  readonly number: number;
  readonly bytes?: Uint8Array;
  readonly described?: Metadata;
  readonly fault?: string;
}

const hasChat = (cells: Cells) => Object.keys(cells).some((column) => chatOf(cells, column));

const BLANK_LINE = Uint8Array.of(10, 10);

/** The tunes in the messages of a chat, or of one of its speakers, as a tunebook. */
async function tunesIn(cells: Cells, choice: string): Promise<Uint8Array | undefined> {
  const tunes = [];
  for (const column of Object.keys(cells)) {
    const { chat, role } = chatOf(cells, column) ?? {};
    const music = (choice === chat || choice === role) && (await musicAt(cells, column));
    if (music) tunes.push(music);
  }
  if (tunes.length < 2) return tunes[0]?.bytes;
  if (tunes.every(({ format }) => format === "abc"))
    return joined(tunes.flatMap(({ bytes }) => [bytes, BLANK_LINE]));
  throw new InputError("several of its messages hold a score; pick one with --column");
}

async function musicOf({ cells, fault }: Row, column: string, isChat: boolean) {
  try {
    const bytes = isChat ? await tunesIn(cells, column) : fileIn(cells, column);
    if (bytes) return { bytes, described: metadataIn(cells, column) };
    return {
      fault: fault ?? `it has ${isChat ? "no music" : "nothing"} in the column "${column}"`,
    };
  } catch (error) {
    return { fault: (error as Error).message };
  }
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
    const isChat = sample.isChat(music);
    let passedOver = 0;
    for (;;) {
      const row: Row | undefined = sample.rows.shift() ?? (await rows.next()).value;
      if (!row) break;
      if (row.isIncidental && !(music in row.cells || (isChat && hasChat(row.cells)))) {
        passedOver++;
        continue;
      }
      const number = row.number - passedOver;
      if (wanted?.has(number) ?? true) yield { number, ...(await musicOf(row, music, isChat)) };
      if (number >= last) return;
    }
    if (breakage) throw breakage.error;
  } finally {
    await rows.return?.();
  }
}
