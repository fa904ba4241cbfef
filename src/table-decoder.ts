// The entry of the process that sources/tables/isolated.ts starts. It decodes one table at a time.
import { on } from "node:events";
import { closeSync, openSync } from "node:fs";
import { InputError } from "./base/errors.ts";
import { sourceOf } from "./sources/bytes.ts";
import { type Chunks, type Content, fromSource, fromStream } from "./sources/containers/content.ts";
import type { Ending, Order, Reply } from "./sources/tables/isolated.ts";
import { type Music, musicIn } from "./sources/tables/music-column.ts";
import type { Table } from "./sources/tables/table.ts";
import { Watchdog } from "./threads/watchdog.ts";

const MEGABYTE = 2 ** 20;
/** What decoding one row may take, and how much more for each byte that was read to reach it. */
const SECONDS = { least: 3, perByte: 4 / MEGABYTE };
const MEMORY = { least: 512 * MEGABYTE, perByte: 100, most: 6144 * MEGABYTE };
const BATCH = { rows: 256, bytes: MEGABYTE };

const watchdog = new Watchdog();
const messages = on(process, "message");
const nextMessage = async () => (await messages.next()).value[0];
const send = (reply: Reply) => process.send!(reply);
process.on("disconnect", () => process.exit());

class Decoding {
  #sinceRow = 0;
  #mostForRow = 0;
  #unreported = 0;
  /** Rows are decoded while the batch before them is on its way. */
  #answer: Promise<unknown> | undefined;

  #count(bytes: number): void {
    this.#sinceRow += bytes;
    this.#mostForRow = Math.max(this.#mostForRow, this.#sinceRow);
    watchdog.allow(
      SECONDS.least + SECONDS.perByte * this.#sinceRow,
      Math.min(MEMORY.least + MEMORY.perByte * this.#mostForRow, MEMORY.most),
    );
  }

  #beginRow(): void {
    this.#sinceRow = 0;
    watchdog.beginStep();
    this.#count(0);
  }

  async #ask(reply: Reply): Promise<void> {
    await this.#answer;
    send(reply);
    this.#answer = nextMessage();
  }

  async *#sent(): Chunks {
    for (;;) {
      await this.#ask({ wantsBytes: true });
      const bytes = (await this.#answer) as Uint8Array;
      if (!bytes.length) return;
      this.#count(bytes.length);
      yield bytes;
    }
  }

  #inFile(file: number): Content {
    const { size, read } = sourceOf(file);
    return fromSource({
      size,
      read: (offset, length) => {
        const bytes = read(offset, length);
        this.#unreported += bytes.length;
        if (this.#sinceRow < size) this.#count(bytes.length);
        return bytes;
      },
    });
  }

  async *#music({ kind, request }: Order, content: Content): AsyncGenerator<Music> {
    const beginRow = () => this.#beginRow();
    const watched = (table: Table): Table =>
      async function* (content, needs) {
        for await (const row of table(content, needs)) {
          beginRow();
          yield row;
        }
      };
    if (kind === "arrow") {
      const { arrowRows } = await import("./sources/tables/arrow.ts");
      return yield* musicIn(watched(arrowRows), content, request);
    }
    const { inParquet } = await import("./sources/tables/parquet.ts");
    yield* inParquet(content, request, (table) => musicIn(watched(table), content, request));
  }

  async run(order: Order): Promise<void> {
    let rows: Music[] = [];
    let bytes = 0;
    let fault: Omit<Ending, "isReusable"> = {};
    let file: number | undefined;
    this.#beginRow();
    try {
      file = order.path ? openSync(order.path, "r") : undefined;
      const content = file ? this.#inFile(file) : await fromStream(this.#sent());
      for await (const row of this.#music(order, content)) {
        bytes += row.bytes?.length ?? 0;
        if (rows.push(row) < BATCH.rows && bytes < BATCH.bytes) continue;
        await this.#ask({ rows, bytesRead: this.#unreported });
        [rows, bytes, this.#unreported] = [[], 0, 0];
      }
    } catch (error) {
      fault = { fault: `${(error as Error).message}`, isInputError: error instanceof InputError };
    }
    if (file) closeSync(file);
    await this.#answer;
    const isReusable = process.memoryUsage.rss() < MEMORY.least / 2;
    send({ rows, bytesRead: this.#unreported, end: { ...fault, isReusable } });
  }
}

for (;;) await new Decoding().run(await nextMessage());
