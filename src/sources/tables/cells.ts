// What a row's cells hold: music, token ids, or a title, an artist and a year.
import type { Metadata } from "../../catalogue/collection.ts";
import { cleanName, textOf } from "../../formats/bytes.ts";
import { parseJson } from "../../formats/json.ts";
import { wavOf } from "../../formats/wav.ts";
import { namesInPath } from "../path-names.ts";

/** By column. A nested value's column is its path, as in `music.bytes` and `messages.1.content`. */
export type Cells = Record<string, unknown>;

/** A longer list is notes or features, and no list of columns. */
const MOST_LISTED = 32;
/** Music is looked for only in so many of a row's cells, and so deep in them. */
export const MOST_CELLS = 10_000;
const DEEPEST = 16;
const LONGEST_KEY = 100;

/** The fields that name a message's speaker, as OpenAI's chats and ShareGPT's have them. */
export const SPEAKERS = ["role", "from"];

const isNumeric = (value: unknown) => typeof value === "number" || typeof value === "bigint";
const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof Uint8Array));
const isMusPy = (value: object) => "resolution" in value && "tracks" in value;

const isChat = ([first]: unknown[]) => SPEAKERS.some((field) => field in Object(first));

const CHAT_AS_TEXT = new RegExp(`^\\[\\s*\\{\\s*"(${SPEAKERS.join("|")}|content|value)"`);

/** A flat table keeps a chat as JSON in one cell. Any other value is given back. */
function chatIn(value: unknown): unknown {
  try {
    return typeof value === "string" && CHAT_AS_TEXT.test(value) ? parseJson(value) : value;
  } catch {
    return value;
  }
}

/** Adds the cells in a value to a row's. */
export function flatten(whole: unknown, name = "", cells: Cells = Object.create(null)): Cells {
  let room = MOST_CELLS;
  function add(cell: unknown, column: string, depth: number): void {
    const value = depth < 2 ? chatIn(cell) : cell;
    const isNested =
      typeof value === "object" &&
      value !== null &&
      depth < DEEPEST &&
      !(value instanceof Uint8Array || value instanceof Date || isMusPy(value)) &&
      !(isList(value) && isNumeric(value[0]));
    room--;
    if (!isNested) {
      cells[column || "value"] = value;
      return;
    }
    const inner = Array.isArray(value) && !isChat(value) ? value.slice(0, MOST_LISTED) : value;
    for (const key of Object.keys(inner)) {
      if (room <= 0) return;
      const step = key.slice(0, LONGEST_KEY);
      add((inner as Cells)[key], column ? `${column}.${step}` : step, depth + 1);
    }
  }
  add(whole, name, 0);
  return cells;
}

const plain = (column: string) =>
  column
    .toLowerCase()
    .replace(/^(meta(data)?|info)\./, "")
    .replace(/[\s_-]/g, "");

/** The columns that may hold each fact, the likeliest first. */
const FACTS = {
  title: ["title", "songtitle", "songname", "tracktitle", "trackname", "song", "name"],
  artist: ["artist", "artistname", "artists.0", "composer", "composername", "author", "creator"],
  year: ["year", "releaseyear", "releasedate", "yearcomposed"],
  meter: ["meter"],
  key: ["mode", "key"],
} as const;

type Fact = keyof typeof FACTS;

const FACT_COLUMNS = new Set<string>(Object.values(FACTS).flat());

/** Whether a column, or one nested in it, may hold a fact. */
export const describes = (column: string): boolean =>
  FACT_COLUMNS.has(plain(column)) ||
  /^(meta(data)?|info|artists)$|\.(path|sampling_rate)$/i.test(column);

function factsIn(cells: Cells, music?: string): (fact: Fact) => string | undefined {
  const texts = new Map<string, string>();
  for (const [column, value] of Object.entries(cells)) {
    if (column === music || !FACT_COLUMNS.has(plain(column))) continue;
    const text = value instanceof Date ? value.getUTCFullYear() : value;
    const name = typeof text === "string" || isNumeric(text) ? cleanName(String(text)) : "";
    if (name) texts.set(plain(column), name);
  }
  return (fact) => FACTS[fact].map((column) => texts.get(column)).find(Boolean);
}

/** Hugging Face keeps a file's name beside its bytes or its samples. */
const FILE_FIELD = /\.(bytes|array)$/;

export function metadataIn(cells: Cells, music?: string): Metadata {
  const fact = factsIn(cells, music);
  const path = music && FILE_FIELD.test(music) && cells[music.replace(FILE_FIELD, ".path")];
  const year = Number(fact("year")?.match(/(?<!\d)[12]\d{3}(?!\d)/)?.[0]) || undefined;
  const given = Object.entries({ title: fact("title"), artist: fact("artist"), year });
  return {
    ...(typeof path === "string" && namesInPath(path)),
    ...Object.fromEntries(given.filter(([, value]) => value)),
  };
}

export const metadataInJson = (text: string): Metadata => metadataIn(flatten(parseJson(text)));

const UTF8 = new TextEncoder();
/** What stands before base64: nothing if it is MIDI, or else the start of a data URL. */
const BASE64 = /^(?=TVRoZAAAAA)|^data:[^,]{0,80};base64,/;

/** A language model puts its tune in a fence, between sentences. */
function unfenced(text: string): string {
  const blocks = text.split(/^[ \t]*```.*$/m).filter((block, i) => i % 2 && /^\s*K:/m.test(block));
  return blocks.length ? blocks.join("\n") : text;
}

function abcIn(cell: string, cells: Cells): string {
  // Some tables keep a tune on one line, with its line ends spelt out.
  const text = cell.includes("\n") ? unfenced(cell) : cell.replace(/(\\r)?\\n/g, "\n");
  if (!text.includes("|") || /^\s*K:/m.test(text.slice(0, text.indexOf("|")))) return text;
  // The Session keeps a tune's meter and key in columns of their own.
  const fact = factsIn(cells);
  const [meter, key] = [fact("meter"), fact("key")];
  const hasBars = /^[^|]{0,80}(\|[^|]{0,80}){4}/.test(text) && /[A-G][A-Ga-g\d]/.test(text);
  return meter && key && hasBars ? `X:1\nM:${meter}\nL:1/8\nK:${key}\n${text}` : text;
}

/** Samples may be fractions, or whole numbers of any width. */
function soundIn(list: ArrayLike<unknown>, rate: number): Uint8Array {
  const samples = Float32Array.from(list, Number);
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample) || 0), 1);
  return wavOf([samples.map((sample) => sample / peak)], rate);
}

/** A quick test, which names and numbers fail. */
export const mayBeFile = (value: unknown): boolean =>
  typeof value !== "string" || /[\n\r|<{]|\\n/.test(value) || BASE64.test(value);

/** The file that a cell would be, if it holds anything that could be one. */
export function fileIn(cells: Cells, column: string): Uint8Array | undefined {
  const value = cells[column];
  if (value instanceof Uint8Array) return value.length ? new Uint8Array(value) : undefined;
  if (typeof value === "string") {
    if (BASE64.test(value)) return new Uint8Array(Buffer.from(value.replace(BASE64, ""), "base64"));
    return value.trim()
      ? UTF8.encode(/^\s*[{<]/.test(value) ? value : abcIn(value, cells))
      : undefined;
  }
  if (isList(value)) {
    const rate = Number(cells[column.replace(/array$/, "sampling_rate")]);
    if (column.endsWith("array") && rate) return soundIn(value, rate);
    const start = Uint8Array.from({ length: 4 }, (_, i) => Number(value[i]));
    return textOf(start) === "MThd" ? Uint8Array.from(value, Number) : undefined;
  }
  if (typeof value === "object" && value && isMusPy(value)) {
    const { resolution, ...rest } = value as Cells;
    const asNumber = (_: string, each: unknown) => (typeof each === "bigint" ? Number(each) : each);
    return UTF8.encode(JSON.stringify({ resolution, tempos: [], ...rest }, asNumber));
  }
}

const LEAST_TOKENS = 16;

export function holdsNumbers(value: unknown): boolean {
  if (typeof value === "string") return /^\[*(\d+[\s,]+){16}/.test(value.slice(0, 400));
  return isList(value) && value.length >= LEAST_TOKENS && Number.isInteger(Number(value[0]));
}
