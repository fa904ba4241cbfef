// What each route takes: the form fields that hold files, and the settings.
import { METHOD_NAMES } from "../api/match.ts";
import { parseBars } from "../music/excerpt.ts";
import { count } from "../report/text.ts";
import { Refusal } from "./refusal.ts";

interface Parser<T> {
  readonly expected: string;
  /** Undefined if the text is not as expected. */
  readonly parse: (text: string) => T | undefined;
}

const oneOf = <const T extends string>(choices: readonly T[]): Parser<T> => ({
  expected: `one of ${choices.join(", ")}`,
  parse: (text) => choices.find((choice) => choice === text),
});
const whole = (least: number, most = 1e9): Parser<number> => ({
  expected: `a whole number from ${least} to ${count(most)}`,
  parse: (text) =>
    /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined,
});
const flag: Parser<boolean> = {
  expected: "true or false",
  parse: (text) => [true, false].find((value) => `${value}` === text),
};
const range = { expected: "two bar numbers in order, such as 9-16", parse: parseBars };
const part = { expected: "a part's number or name", parse: (text: string) => text || undefined };

const SETTINGS = {
  format: oneOf(["json", "csv", "html", "report"]),
  barlines: oneOf(["auto", "file"]),
  method: oneOf(METHOD_NAMES),
  tune: whole(1),
  bars: range,
  part,
  sourceTune: whole(1),
  sourceBars: range,
  sourcePart: part,
  priorArt: flag,
  top: whole(1),
  all: flag,
  exhaustive: flag,
  keys: oneOf(["same", "any"]),
  promptBars: whole(0),
  candidates: whole(1),
  grid: whole(1, 96),
  seed: whole(0),
  perBar: flag,
};

type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]?: ReturnType<(typeof SETTINGS)[Name]["parse"]> };

export type FileField =
  "a" | "b" | "query" | "source" | "in" | "ignore" | "generated" | "train" | "human";
/** The SOURCEs in each role. */
export type Sources = Partial<Record<FileField, string[]>>;

interface Route {
  readonly required: readonly FileField[];
  readonly optional: readonly FileField[];
  /** The field for which the server's own catalogue stands in. */
  readonly catalogue?: FileField;
  readonly settings: readonly SettingName[];
}

const MATCHING = ["method", "tune", "bars", "part"] as const;

export const ROUTES = {
  preview: { required: ["source"], optional: [], settings: ["tune", "part"] },
  compare: {
    required: ["a", "b"],
    optional: ["ignore", "in"],
    catalogue: "in",
    settings: [...MATCHING, "sourceTune", "sourceBars", "sourcePart", "priorArt"],
  },
  scan: {
    required: ["query", "in"],
    optional: ["ignore"],
    catalogue: "in",
    settings: [...MATCHING, "top", "all", "exhaustive"],
  },
  audit: {
    required: ["generated", "train"],
    optional: ["human"],
    catalogue: "train",
    settings: ["keys", "promptBars", "candidates", "grid", "top", "seed", "perBar"],
  },
  motifs: { required: ["source"], optional: [], settings: ["tune"] },
  inspect: { required: ["source"], optional: [], settings: ["tune", "part"] },
} as const satisfies Record<string, Route>;

export type Command = keyof typeof ROUTES;

export const fileFields = (command: Command): FileField[] => [
  ...ROUTES[command].required,
  ...ROUTES[command].optional,
];

/** A name that the route does not know is refused, since a misspelt one would change the result. */
export function settingsOf(command: Command, given: Iterable<[string, string]>): Settings {
  const known: SettingName[] = ["format", "barlines", ...ROUTES[command].settings];
  const parsed = [...given].map(([name, text]) => {
    if (fileFields(command).some((field) => field === name)) {
      throw new Refusal(400, `"${name}" must be an uploaded file. The server reads no paths.`);
    }
    const parser = known.includes(name as SettingName) && SETTINGS[name as SettingName];
    if (!parser) {
      throw new Refusal(400, `There is no setting "${name}". Choose from ${known.join(", ")}.`);
    }
    const value = parser.parse(text);
    if (value === undefined) throw new Refusal(400, `"${name}" must be ${parser.expected}.`);
    return [name, value];
  });
  return Object.fromEntries(parsed);
}

export function sourcesOf(command: Command, uploaded: Sources, own: readonly string[]): Sources {
  const { required, catalogue }: Route = ROUTES[command];
  const sources = { ...(catalogue && own.length ? { [catalogue]: own } : {}), ...uploaded };
  const missing = required.find((field) => !sources[field]);
  if (!missing) return sources;
  const hint = missing === catalogue ? ", or start the server with --in" : "";
  throw new Refusal(400, `Send a file in the field "${missing}"${hint}.`);
}
