// Every command through the executable, the library and the web API, on inputs of each size and shape.
// ONLY=pattern picks rows, and WAYS=cli leaves out the other two.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type * as Library from "../../src/index.ts";
import { inScratch, listOf, measureCommand, timeNode, withServer } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";
import { shapesIn } from "../support/shapes.ts";

type Shapes = Awaited<ReturnType<typeof shapesIn>>;

interface Case {
  readonly command: keyof typeof ARGUMENTS;
  readonly input: string;
  /** By the names of the API's fields. */
  readonly files: Record<string, string[]>;
  readonly settings?: Record<string, string | number>;
}

/** The fields that are a command's arguments. The others are its flags. */
const ARGUMENTS = {
  compare: ["a", "b"],
  scan: ["query"],
  audit: ["generated"],
  dedupe: ["source"],
  motifs: ["source"],
  inspect: ["source"],
  index: ["source"],
  disguise: ["source"],
  generate: [],
};
/** The flag for where a command writes. These commands have no route. */
const OUTPUT: Partial<Record<Case["command"], string>> = {
  index: "to",
  disguise: "out",
  generate: "out",
};

function casesOf(shapes: Shapes): Case[] {
  const pieces = {
    "a lead sheet": shapes.sheet,
    "a band arrangement": shapes.band,
    "ten arrangements as one piece": shapes.medley,
    "64 parts": shapes.parts64,
    "one bar 2,000 times": shapes.oneBar,
    "a tune of 1,000 bars": shapes.bars1000,
    "a tune of 10,000 bars": shapes.bars10000,
  };
  const sets = {
    "30 files": shapes.files30,
    "300 files": shapes.files300,
    "3,000 files": shapes.files3000,
    "10,000 tiny files": shapes.tiny,
    "100 near copies": shapes.copies100,
    "1,000 near copies": shapes.copies1000,
  };
  const each = (
    command: Case["command"],
    inputs: Record<string, string[]>,
    label: string,
    files: (input: string[]) => Case["files"],
    settings?: Case["settings"],
  ): Case[] =>
    Object.entries(inputs).map(([name, input]) => ({
      command,
      input: label.replace("*", name),
      files: files(input),
      settings,
    }));
  const usual = { "a band arrangement": shapes.band };
  const large = { "3,000 files": shapes.files3000 };
  const samples = (train: string[]) => shapes.bands(Math.min(Math.ceil(train.length / 30), 100));
  const alone = (source: string[]) => ({ source });
  const withItself = (a: string[]) => ({ a, b: a });
  return [
    ...each("compare", pieces, "* with itself", withItself),
    ...each("compare", usual, "* with another", (a) => ({ a, b: shapes.otherBand })),
    ...each("compare", usual, "* with itself, `siamese`", withItself, { method: "siamese" }),
    ...each("scan", sets, "an arrangement in *", (set) => ({ query: shapes.band, in: set })),
    ...each("scan", pieces, "* in 300 files", (query) => ({ query, in: shapes.files300 })),
    ...each("audit", sets, "against *", (train) => ({ generated: samples(train), train })),
    ...each("audit", pieces, "* against itself", (train) => ({ generated: train, train })),
    ...each("dedupe", sets, "*", alone),
    ...each("index", sets, "*", alone),
    ...each("motifs", { ...pieces, ...large }, "*", alone),
    ...each("inspect", { ...pieces, ...large }, "*", alone),
    ...each("disguise", pieces, "*", alone),
    ...[1, 10, 100].flatMap((count) =>
      each("generate", { "": [] }, `${count} × 16 bars`, () => ({}), { count }),
    ),
    ...each("generate", large, "10 × 16 bars, avoiding *", (avoid) => ({ avoid }), { count: 10 }),
  ];
}

/** A case as the executable's arguments and as the library's. */
function callsOf({ command, files, settings }: Case, scratch: string) {
  const sourceOf = (field: string) =>
    files[field]!.length > 1 ? listOf(files[field]!, join(scratch, field)) : files[field]![0]!;
  const given: string[] = ARGUMENTS[command];
  const flags: [string, string | number | string[]][] = [
    ...Object.keys(files)
      .filter((field) => !given.includes(field))
      .map((field): [string, string[]] => [field, [sourceOf(field)]]),
    ...Object.entries(settings ?? {}),
  ];
  if (OUTPUT[command]) flags.push([OUTPUT[command], join(scratch, "out")]);
  const sources = given.map(sourceOf);
  const bare = command === "compare" || command === "disguise";
  return {
    cli: [command, ...sources, ...flags.flatMap(([name, value]) => [`--${name}`, String(value)])],
    library: [...sources.map((each) => (bare ? each : [each])), Object.fromEntries(flags)],
  };
}

function upload(url: string, { command, files, settings = {} }: Case) {
  const body = new FormData();
  for (const [field, paths] of Object.entries(files)) {
    for (const [i, path] of paths.entries()) {
      body.append(field, new File([readFileSync(path)], `${field}/${i}/${path.split("/").at(-1)}`));
    }
  }
  for (const [name, value] of Object.entries(settings)) body.append(name, String(value));
  return async () => {
    const reply = await fetch(`${url}api/${command}`, { method: "POST", body });
    const text = await reply.text();
    if (!reply.ok) throw new Error(text);
  };
}

/** A run shorter than this is repeated, and the last of three counts. */
const BRIEF_SECONDS = 0.3;
const shown = (seconds: number) => `${seconds.toFixed(seconds < 0.1 ? 3 : seconds < 10 ? 2 : 0)} s`;

async function timed(run: () => Promise<unknown>, tidy: () => void): Promise<string> {
  for (let round = 1; ; round++) {
    tidy();
    const start = performance.now();
    await run();
    const seconds = (performance.now() - start) / 1000;
    if (seconds > BRIEF_SECONDS || round === 3) return shown(seconds);
  }
}

const section: Section = (data) =>
  inScratch((scratch) =>
    withServer([], async ({ url }) => {
      const library: typeof Library = await import(
        new URL("../../dist/index.js", import.meta.url).href
      );
      const tidy = () => rmSync(join(scratch, "out"), { recursive: true, force: true });
      const rows: Row[] = [{ work: "`node -e 0`", measured: shown(timeNode(["-e", "0"]).seconds) }];
      for (const each of casesOf(await shapesIn(data, scratch))) {
        const work = `\`${each.command}\`: ${each.input}`;
        if (!new RegExp(process.env.ONLY ?? "").test(work)) continue;
        const calls = callsOf(each, scratch);
        tidy();
        const { seconds, megabytes } = measureCommand(calls.cli, scratch);
        const figures = [`${shown(seconds)}, ${megabytes.toFixed(0)} MB`];
        if (process.env.WAYS !== "cli") {
          const call = () => Reflect.apply(library[each.command], undefined, calls.library);
          figures.push(`library ${await timed(call, tidy)}`);
          if (!OUTPUT[each.command]) figures.push(`API ${await timed(upload(url, each), tidy)}`);
        }
        rows.push({ work, measured: figures.join("; ") });
        console.error(work, figures.join("; "));
      }
      return rows;
    }),
  );
export default section;
