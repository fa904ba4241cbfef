// What each route takes: the form fields that hold files, and the settings.
import { flag, oneOf, RULES, whole } from "../api/options.ts";
import { Refusal } from "./refusal.ts";

const SETTINGS = {
  ...RULES,
  format: oneOf(["json", "csv", "html", "report"]),
  tune: whole(1),
  sourceTune: whole(1),
  priorArt: flag,
  column: {
    expected: "a column's name",
    parse: (name: string): readonly string[] | undefined => (name ? [name] : undefined),
  },
};

const COMMON = ["format", "barlines", "column", "title", "author"] as const;

type SettingName = (typeof COMMON)[number] | (typeof ROUTES)[Command]["settings"][number];
export type Settings = { [Name in SettingName]?: ReturnType<(typeof SETTINGS)[Name]["parse"]> };

export type FileField =
  | "a"
  | "b"
  | "query"
  | "source"
  | "in"
  | "ignore"
  | "decisions"
  | "generated"
  | "train"
  | "human"
  | "against";
/** The SOURCEs in each role. */
export type Sources = Partial<Record<FileField, string[]>>;

interface Route {
  readonly required: readonly FileField[];
  readonly optional: readonly FileField[];
  /** The field for which the server's own catalogue stands in. */
  readonly catalogue?: FileField;
  readonly settings: readonly (keyof typeof SETTINGS)[];
}

const MATCHING = ["method", "tune", "bars", "time", "part"] as const;

export const ROUTES = {
  preview: { required: ["source"], optional: [], settings: ["tune", "part"] },
  compare: {
    required: ["a", "b"],
    optional: ["ignore", "in"],
    catalogue: "in",
    settings: [
      ...MATCHING,
      "sourceTune",
      "sourceBars",
      "sourceTime",
      "sourcePart",
      "priorArt",
      "before",
    ],
  },
  scan: {
    required: ["query", "in"],
    optional: ["ignore", "decisions"],
    catalogue: "in",
    settings: [...MATCHING, "top", "all", "exhaustive", "before"],
  },
  find: {
    required: ["in"],
    optional: ["query"],
    catalogue: "in",
    settings: ["pattern", "tune", "bars", "time", "part", "rhythm", "chords", "before"],
  },
  audit: {
    required: ["generated", "train"],
    optional: ["human"],
    catalogue: "train",
    settings: [
      "keys",
      "promptBars",
      "promptSeconds",
      "allowUnchecked",
      "candidates",
      "grid",
      "top",
      "seed",
      "perBar",
    ],
  },
  dedupe: { required: ["source"], optional: ["against"], catalogue: "source", settings: [] },
  motifs: { required: ["source"], optional: [], settings: ["tune", "part"] },
  inspect: { required: ["source"], optional: [], settings: ["tune", "part"] },
} as const satisfies Record<string, Route>;

export type Command = keyof typeof ROUTES;

export const fileFields = (command: Command): FileField[] => [
  ...ROUTES[command].required,
  ...ROUTES[command].optional,
];

/** A name that the route does not know is refused, since a misspelt one would change the result. */
export function settingsOf(command: Command, given: Iterable<[string, string]>): Settings {
  const known: SettingName[] = [...COMMON, ...ROUTES[command].settings];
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
