// The values that each option may take. The library checks them, and the executable and the server
// read them from text, all by this one table.

import { InputError } from "../base/errors.ts";
import { refuseUnknown } from "../base/options.ts";
import type { QueueOptions } from "../base/run.ts";
import { METHOD_NAMES } from "../commands/method.ts";
import { type BarRange, parseBars } from "../music/excerpt.ts";
import { parseTimes, type TimeRange } from "../music/seconds.ts";
import { count } from "../report/text.ts";

export interface Rule {
  /** Completes "it must be …". */
  readonly expected: string;
  holds(value: unknown): boolean;
}

export interface TextRule<T> extends Rule {
  /** Undefined if the text is not as expected. */
  parse(text: string): T | undefined;
}

function written<T>(
  expected: string,
  holds: Rule["holds"],
  read: (text: string) => unknown,
): TextRule<T> {
  return { expected, holds, parse: (text) => [read(text) as T].find(holds) };
}

/** Digits, perhaps with a sign and a point: not the "", "0x10" or "1e3" that `Number` takes. */
const numberIn = (text: string) => (/^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN);

const number = (expected: string, holds: (value: number) => boolean, read = numberIn) =>
  written<number>(expected, (value) => Number.isFinite(value) && holds(value as number), read);

export const whole = (least: number, most = Infinity) =>
  number(
    `a whole number ${most < Infinity ? `from ${least} to ${count(most)}` : `of ${least} or more`}`,
    (value) => Number.isSafeInteger(value) && value >= least && value <= most,
  );

export const oneOf = <const T extends string>(choices: readonly T[]) => ({
  ...written<T>(`one of ${choices.join(", ")}`, (value) => choices.includes(value as T), String),
  choices,
});

const text = (expected: string) =>
  written<string>(expected, (value) => typeof value === "string" && value !== "", String);

const isList = (value: unknown, item: Rule, least: number): value is unknown[] =>
  Array.isArray(value) && value.length >= least && [...value].every(item.holds);

const list = (items: string, item: Rule, least = 1): Rule => ({
  expected: `an array of ${least ? "one or more " : ""}${items}`,
  holds: (value) => isList(value, item, least),
});

export const flag = written<boolean>(
  "true or false",
  (value) => typeof value === "boolean",
  (text) => [true, false].find((value) => `${value}` === text),
);

const path = text("a path");
const sources = list("paths", path);
export const anySources = list("paths", path, 0);
const part = text("a part's number or name, as text");
const callback: Rule = { expected: "a function", holds: (value) => typeof value === "function" };
const bars = written<BarRange>(
  "two bar numbers in order, such as 9-16",
  (value) => isList(value, whole(0), 2) && value.length === 2 && +value[0]! <= +value[1]!,
  parseBars,
);
const time = written<TimeRange>(
  "two times in order, such as 0:45-1:10 or, in the library, [45, 70]",
  (value) =>
    isList(
      value,
      number("", (each) => each >= 0),
      2,
    ) &&
    value.length === 2 &&
    +value[0]! < +value[1]!,
  parseTimes,
);
const proportion = number("above 0", (value) => value > 0);
const methodName = oneOf(METHOD_NAMES);

export const RULES = {
  a: path,
  b: path,
  source: path,
  sources,
  queries: sources,
  generated: sources,
  paths: sources,
  in: sources,
  train: sources,
  human: anySources,
  ignore: anySources,
  against: anySources,
  avoid: anySources,
  priorArt: anySources,
  decisions: anySources,
  test: anySources,
  data: path,
  prompt: path,
  reference: path,
  perplexity: path,
  metadata: path,
  join: text("a column's name"),
  model: path,
  catalogue: path,
  to: path,
  from: path,
  out: path,
  melodyOut: path,
  images: path,

  barlines: oneOf(["auto", "file"]),
  column: list("column names", text("a name"), 0),
  threads: whole(1, 1024),
  seed: whole(0, 2 ** 32 - 1),
  overwrite: flag,
  onProgress: callback,
  onSkip: callback,
  onNotice: callback,
  take: callback,
  pipes: { expected: "a Map", holds: (value: unknown) => value instanceof Map },
  described: { expected: "a Map", holds: (value: unknown) => value instanceof Map },
  signal: { expected: "an AbortSignal", holds: (value: unknown) => value instanceof AbortSignal },
  notices: list("sentences", { expected: "text", holds: (value) => typeof value === "string" }, 0),
  queue: text("a URL such as redis://localhost:6379"),
  queueTimeout: whole(2, 86_400),

  method: {
    ...methodName,
    holds: (value: unknown) => methodName.holds(value) || callback.holds(Object(value).score),
  },
  bars,
  part,
  time,
  sourceBars: bars,
  sourceTime: time,
  pattern: text("notes, chords or a path"),
  isText: flag,
  rhythm: flag,
  chords: flag,
  title: text("text"),
  author: text("text"),
  sourcePart: part,
  top: whole(1),
  all: flag,
  exhaustive: flag,
  brief: flag,
  before: whole(1, 9999),
  split: written<number[]>(
    "two or three proportions above 0, such as 8:1:1",
    (value) => isList(value, proportion, 2) && value.length <= 3,
    (text) => text.split(":").map(numberIn),
  ),

  promptBars: whole(0),
  promptSeconds: number("0 or more", (value) => value >= 0),
  each: flag,
  allowUnchecked: whole(0),
  keys: oneOf(["same", "any"]),
  candidates: whole(1),
  grid: whole(1, 96),
  perBar: flag,

  count: whole(1, 100_000),
  temperature: number("0 or more, such as 0.8", (value) => value >= 0),
  topK: whole(1),
  threshold: number("above 0 and at most 1", (value) => value > 0 && value <= 1),
  minNotes: whole(1),

  generators: list("names", text("")),
  strength: number(
    "from 0 to 1",
    (value) => value >= 0 && value <= 1,
    (text) => (text.endsWith("%") ? numberIn(text.slice(0, -1)) / 100 : numberIn(text)),
  ),
  transpose: whole(-127, 127),

  backbone: text("a name"),
  preset: oneOf(["tiny", "small", "paper"]),
  steps: whole(1),
  device: oneOf(["auto", "cpu", "gpu"]),
  labelSmoothing: number("at least 0 and below 1", (value) => value >= 0 && value < 1),
  weightRepeats: flag,
  models: list("names", text("")),

  port: whole(0, 65_535),
  host: text("an address"),
  token: text("text"),
  maxUpload: whole(1),
  maxRequests: whole(1),
} satisfies Record<string, Rule>;

export const SIAMESE_PRESET = oneOf(["tiny", "small", "paper-narrow", "paper"]);
export const AUDIT_RULES = { ...RULES, top: whole(0) };
export const GENERATE_RULES = { ...RULES, bars: whole(1, 2000), promptBars: whole(1) };

function shown(value: unknown): string {
  if (ArrayBuffer.isView(value)) return "bytes";
  return typeof value === "string" || Array.isArray(value) ? JSON.stringify(value) : String(value);
}

/** The options that a function takes, each with its rule. */
export type Accepted<Options> = { readonly [Name in keyof Required<Options>]: Rule };

/**
 * Throws an `InputError` unless all that is `needed` keeps its rule, and each option that is given
 * is `accepted` and keeps its own.
 */
export function check(
  needed: { readonly [Name in keyof typeof RULES]?: unknown },
  options: object = {},
  accepted: Record<string, Rule> = {},
): void {
  if (typeof options !== "object" || !options || Array.isArray(options)) {
    throw new InputError(`the options must be an object, not ${shown(options)}`);
  }
  refuseUnknown(options, Object.keys(accepted));
  const rules: Record<string, Rule> = { ...RULES, ...accepted };
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of [...Object.entries(needed), ...given]) {
    if (!rules[name]!.holds(value)) {
      throw new InputError(`${name} must be ${rules[name]!.expected}, not ${shown(value)}`);
    }
  }
  const { queue, queueTimeout }: QueueOptions = options;
  if (queueTimeout && !queue) {
    throw new InputError("--queue-timeout goes with --queue");
  }
}
