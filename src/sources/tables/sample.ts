// Finds a table's music column by the content of its first rows.
import { InputError, NotMusicError } from "../../base/errors.ts";
import { HEAD_BYTES } from "../../formats/bytes.ts";
import { DECODE_TOKENS } from "../../formats/foreign.ts";
import { formatOf } from "../../formats/index.ts";
import { type Cells, fileIn, holdsNumbers, mayBeFile } from "./cells.ts";
import { chatOf } from "./chat.ts";
import type { Request, Row } from "./table.ts";

const SAMPLE = { rows: 100, rowsWithoutMusic: 1000, bytes: 2 ** 24 };
/** A column with fewer pieces than this share of another's only quotes one now and then. */
const RIVAL_SHARE = 0.25;

const listed = (columns: readonly string[]) =>
  columns
    .slice(0, 12)
    .map((column) => JSON.stringify(column))
    .join(", ") + (columns.length > 12 ? ` and ${columns.length - 12} more` : "");

/** No column of a table that should hold music does. */
export class NoMusicColumnError extends InputError {}

/** The file in a cell and its format, if it is music. */
export async function musicAt(cells: Cells, column: string) {
  const bytes = mayBeFile(cells[column]) ? fileIn(cells, column) : undefined;
  const format = bytes && (await formatOf(bytes.subarray(0, HEAD_BYTES)).catch(() => undefined));
  return format && { bytes, format };
}

/** Roughly, in bytes. */
const sizeOf = (value: unknown): number => 16 + (Number(Object(value).length) || 0);

export class Sample {
  readonly rows: Row[] = [];
  /** How many pieces each column holds. A chat's messages count by their speakers. */
  readonly #pieces = new Map<string, number>();
  readonly #sounds = new Set<string>();
  readonly #numbers = new Set<string>();
  /** The chat of each speaker, and the columns of all messages. */
  readonly #chats = new Map<string, string>();
  readonly #messages = new Set<string>();
  /** In how many rows several speakers have music. */
  #dialogues = 0;
  #bytes = 0;

  async add(row: Row): Promise<void> {
    this.rows.push(row);
    const speakers = new Set<string>();
    for (const [column, value] of Object.entries(row.cells)) {
      this.#bytes += sizeOf(value);
      const music = await musicAt(row.cells, column);
      const { chat, role: name = column } = chatOf(row.cells, column) ?? {};
      if (chat) {
        this.#chats.set(name, chat);
        this.#messages.add(column);
      }
      if (chat && music) speakers.add(name);
      this.#pieces.set(name, (this.#pieces.get(name) ?? 0) + (music ? 1 : 0));
      if (music?.format === "audio") this.#sounds.add(name);
      if (holdsNumbers(value)) this.#numbers.add(column);
    }
    if (speakers.size > 1) this.#dialogues++;
  }

  get isFull(): boolean {
    const { length } = this.rows;
    if (this.#bytes > SAMPLE.bytes || length >= SAMPLE.rowsWithoutMusic) return true;
    return length % SAMPLE.rows === 0 && length > 0 && [...this.#pieces.values()].some(Boolean);
  }

  /** Whether a choice stands for several of a chat's messages. */
  isChat(name: string): boolean {
    return this.#chats.has(name) || [...this.#chats.values()].includes(name);
  }

  /** Throws unless one column, or one chat, is the music. */
  choose({ columns = [], isExpected }: Request): string {
    const ofChat = columns.find((name) => this.isChat(name) || this.#messages.has(name));
    if (ofChat) return ofChat;
    const all = [...this.#pieces.keys()];
    const chosen = all.filter((column) =>
      columns.some((name) => column === name || column.startsWith(`${name}.`)),
    );
    if (chosen.length === 1 && (isExpected || this.#pieces.get(chosen[0]!))) return chosen[0]!;
    const among = chosen.length ? chosen : all;
    const most = among.reduce((most, column) => Math.max(most, this.#pieces.get(column)!), 1);
    const rivals = among.filter((column) => this.#pieces.get(column)! >= most * RIVAL_SHARE);
    // Notes tell more than the sound that was made of them.
    const written = rivals.filter((column) => !this.#sounds.has(column));
    const likely = written.length ? written : rivals;
    // A prompt's tune and the reply's in one row are as different as two columns.
    const isOneChat = this.#dialogues < most * RIVAL_SHARE;
    const [first, second] = new Set(
      likely.map((name) => (isOneChat && this.#chats.get(name)) || name),
    );
    if (second) {
      throw new InputError(`the columns ${listed(likely)} all hold music; pick one with --column`);
    }
    if (first) return first;
    const tokens = [...this.#numbers].find((column) => /token|ids\b/i.test(column));
    const numbers = tokens ?? (isExpected ? [...this.#numbers][0] : undefined);
    if (numbers) throw new InputError(`its column "${numbers}" holds ${DECODE_TOKENS}`);
    const broken = this.rows.find(({ fault }) => fault);
    if (broken) throw new InputError(`row ${broken.number}: ${broken.fault}`);
    throw new (isExpected ? NoMusicColumnError : NotMusicError)(
      all.length
        ? `no column holds MIDI, ABC, a score or sound in its first rows; it has ${listed(all)}`
        : "it is a table without rows",
    );
  }
}
