// Every flag of every command has a case here, in which it changes what the command does.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import * as auditing from "../../src/api/audit.ts";
import * as catalogue from "../../src/api/catalogue.ts";
import * as composer from "../../src/api/composer.ts";
import * as matching from "../../src/api/match.ts";
import * as motifs from "../../src/api/motifs.ts";
import * as siamese from "../../src/api/siamese.ts";
import { noticesGiven } from "../../src/cli/output.ts";
import { createProgram } from "../../src/cli/program.ts";
import * as disguising from "../../src/commands/disguise.ts";
import * as inspecting from "../../src/commands/inspect/index.ts";
import * as serving from "../../src/server/serve.ts";
import { borrowing, midi, moved, tune, tunes } from "../support/collections.ts";
import { tempFolder, treeOf } from "../support/folders.ts";

const offBeat = (rows) => moved(rows, { later: 0.8 });
const bass = { Bass: moved(tune(900), { semitones: -24 }) };
const root = tempFolder({
  ...tunes("songs", 0, 12),
  ...tunes("human", 20, 23),
  "songs/cover.mid": midi(borrowing(600, 1)),
  "songs/again.mid": midi(tune(2)),
  "new.mid": midi(offBeat(borrowing(500, 1)), { Bass: offBeat(bass.Bass) }),
  "old.mid": midi(tune(1), bass),
  "made/0.mid": midi(offBeat(borrowing(501, 2))),
  "made/1.mid": midi(borrowing(502, 3)),
  "years.csv": "file,year\n1.mid,1950\ncover.mid,1990\n",
  "numbers.csv": "number,year\n1,1950\n",
  "perplexity.csv": "work,bar,perplexity\nsongs/0.mid,1,2\nsongs/0.mid,2,3\n",
  "broken/cut.mid": "MThd",
  "taken/train.txt": "mine",
  "taken/new.melody.mid": "mine",
  "taken/new.remove-25-seed1.mid": "mine",
});
const saved = join(root, "saved");
beforeAll(() =>
  catalogue.index([join(root, "songs")], {
    to: saved,
    metadata: join(root, "years.csv"),
    threads: 1,
  }),
);

/** For a flag that must not change the result, or whose effect is slow and has tests of its own. */
const reaches = (text, value = text) => ({ text, value });
/** `arguments` replace the command's usual ones. */
const given = (args, text = "") => ({ args, text });
const ON = "";

const THREADS = { threads: reaches("3", 3) };
const COMMON = { json: ON, barlines: "file", ...THREADS };
const REPORTS = {
  html: "page.html",
  csv: "table.csv",
  title: { html: "Exhibit" },
  author: { html: "Counsel" },
};
const QUEUE = { queue: reaches("redis://127.0.0.1:1"), "queue-timeout": reaches("5", 5) };
const MODEL = { model: reaches("mine.safetensors") };
const MATCHING = {
  ...COMMON,
  ...REPORTS,
  ...MODEL,
  bars: "5-8",
  time: "0:08-0:16",
  part: "Bass",
  ignore: "old.mid",
  method: "edit",
  "fail-on": "strong",
};
const TRAINING = {
  ...THREADS,
  out: reaches("elsewhere"),
  preset: reaches("tiny"),
  steps: reaches("7", 7),
  device: reaches("cpu"),
  overwrite: reaches(ON, true),
  seed: reaches("2", 2),
  barlines: reaches("file"),
  json: { stub: true, text: ON },
};

/** The library function, the usual arguments, and each flag's case. */
const COMMANDS = {
  compare: [
    [matching, "compare"],
    "new.mid old.mid",
    {
      ...MATCHING,
      "source-bars": "5-8",
      "source-time": "8-16",
      "source-part": "Bass",
      in: given("new.mid cover.mid", saved),
      "prior-art": "songs",
      before: given(`new.mid old.mid --prior-art ${saved}`, "1960"),
      "allow-unchecked": given(
        "new.mid songs/5.mid --prior-art broken --prior-art human --fail-on same",
        "1",
      ),
    },
  ],
  scan: [
    [matching, "scan"],
    "new.mid --in songs",
    {
      ...MATCHING,
      ...QUEUE,
      in: "human",
      top: given("new.mid --in songs --all", "1"),
      all: ON,
      before: given(`new.mid --in ${saved}`, "1960"),
      exhaustive: reaches(ON, true),
      details: given("made --in songs"),
      decisions: reaches("week.csv", ["week.csv"]),
      "allow-unchecked": given("new.mid broken --in human --fail-on same", "1"),
    },
  ],
  find: [
    [matching, "find"],
    "old.mid --in songs",
    {
      ...COMMON,
      ...REPORTS,
      barlines: given("new.mid --bars 2-3 --in songs --json", "file"),
      in: "human",
      bars: "5-6",
      time: "8-12",
      part: "Bass",
      rhythm: ON,
      chords: reaches(ON, true),
      before: given(`old.mid --bars 2-3 --in ${saved}`, "1960"),
    },
  ],
  guard: [
    [composer, "loadGuard"],
    "--avoid songs",
    {
      ...THREADS,
      // It answers in JSON either way, and test/guard gives it two sets to avoid.
      json: { elsewhere: true },
      avoid: { elsewhere: true },
      barlines: reaches("file"),
      grid: reaches("2", 2),
      threshold: reaches("0.5", 0.5),
      "min-notes": reaches("9", 9),
    },
  ],
  index: [
    [catalogue, "index"],
    "songs/1.mid --to fresh",
    {
      ...COMMON,
      ...MODEL,
      barlines: reaches("file"),
      to: "other",
      metadata: given("songs/1.mid songs/cover.mid --to fresh", "years.csv"),
      join: given("songs/1.mid --to fresh --metadata numbers.csv", "number"),
      method: reaches("siamese"),
      list: given(`--to ${saved}`),
      remove: given(`${root}/songs/11.mid --to ${saved}`),
    },
  ],
  dedupe: [
    [catalogue, "dedupe"],
    "songs",
    {
      ...COMMON,
      ...REPORTS,
      barlines: given("songs --html page.html", "file"),
      against: "old.mid",
      "fail-on": given("songs --against old.mid", "leak"),
      "allow-unchecked": given("human broken --against old.mid --fail-on leak", "1"),
      split: "2:1",
      out: given("songs --split 2:1", "lists"),
      overwrite: given("songs --split 2:1 --out taken"),
      seed: given("songs --split 2:1", "2"),
    },
  ],
  worker: [
    [catalogue, "worker"],
    "--queue redis://127.0.0.1:2 --in songs",
    { ...THREADS, queue: QUEUE.queue, in: reaches("human", ["songs", "human"]) },
  ],
  audit: [
    [auditing, "audit"],
    "made --train songs",
    {
      ...COMMON,
      ...REPORTS,
      ...QUEUE,
      train: "human",
      human: "human",
      "prompt-bars": "4",
      "prompt-seconds": "8",
      each: given("made human --train songs"),
      "allow-unchecked": given("human broken --train songs --fail-on same", "1"),
      keys: "same",
      candidates: "1",
      grid: "1",
      reference: "songs",
      perplexity: "perplexity.csv",
      top: "1",
      "fail-on": "strong",
      "per-bar": given("made --train songs --json"),
      seed: given("made songs/5.mid human --train songs --json", "2"),
    },
  ],
  motifs: [
    [motifs, "motifs"],
    "new.mid",
    {
      ...COMMON,
      ...REPORTS,
      barlines: given("new.mid --html page.html", "file"),
      part: reaches("1"),
    },
  ],
  serve: [
    [serving, "serve"],
    "",
    {
      ...THREADS,
      in: reaches("songs", ["songs"]),
      port: reaches("0", 0),
      host: reaches("localhost"),
      token: reaches("sixteen-characters"),
      "max-upload": reaches("1", 1),
      "max-requests": reaches("2", 2),
    },
  ],
  inspect: [
    [inspecting, "inspectEach"],
    "new.mid",
    {
      ...COMMON,
      part: "Bass",
      "melody-out": "melody.mid",
      overwrite: given("new.mid --melody-out taken"),
      images: "images",
    },
  ],
  generate: [
    [composer, "generate"],
    "--out out --bars 1",
    {
      ...COMMON,
      ...MODEL,
      barlines: given("--out out --bars 1 --prompt new.mid --prompt-bars 2", "file"),
      out: "other",
      prompt: "old.mid",
      "prompt-bars": given("--out out --bars 1 --prompt old.mid", "1"),
      bars: given("--out out", "1"),
      count: "2",
      temperature: "0",
      "top-k": "1",
      avoid: "old.mid",
      threshold: given("--out out --bars 1 --avoid old.mid --json", "0.5"),
      "min-notes": given("--out out --bars 1 --avoid old.mid --json", "3"),
      seed: "2",
    },
  ],
  disguise: [
    [disguising, "disguise"],
    "new.mid",
    {
      json: ON,
      barlines: "file",
      out: "copies",
      generator: "remove",
      strength: "50%",
      transpose: "-3",
      part: "Bass",
      overwrite: given("new.mid --out taken"),
      seed: "2",
    },
  ],
  "train siamese": [
    [siamese, "trainSiamese"],
    "songs --out model",
    { ...TRAINING, backbone: reaches("resnet") },
  ],
  "train composer": [
    [composer, "trainComposer"],
    "songs --out model",
    {
      ...TRAINING,
      "label-smoothing": reaches(ON, 0.1),
      transpose: reaches(ON, true),
      "weight-repeats": reaches(ON, true),
    },
  ],
  "reproduce mpd-s": [
    [siamese, "reproduceMpds"],
    "--data songs",
    { ...TRAINING, data: reaches("human"), test: reaches("human", ["human"]) },
  ],
  "reproduce motifs": [
    [composer, "reproduceMotifs"],
    "--data songs",
    { ...TRAINING, data: reaches("human"), models: reaches("baseline", ["baseline"]) },
  ],
};

const leavesOf = (command, path = []) =>
  command.commands.length
    ? command.commands.flatMap((each) => leavesOf(each, [...path, each.name()]))
    : [[path.join(" "), command]];

const outcomes = new Map();

/** All that a user would see of a run in a fresh copy of the files. */
async function run(line) {
  const cwd = tempFolder();
  cpSync(root, cwd, { recursive: true, filter: (path) => path !== saved });
  process.chdir(cwd);
  noticesGiven.length = 0;
  const stdout = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const error = await createProgram()
    .parseAsync(line.split(" ").filter(Boolean), { from: "user" })
    .then(
      () => undefined,
      ({ message }) => message,
    );
  const [printed, status] = [stdout.mock.calls.join(""), process.exitCode];
  vi.restoreAllMocks();
  process.stdout.removeAllListeners("error");
  process.exitCode = undefined;
  // A catalogue's files hold paths and times, so its works stand for it.
  const files = Object.entries(treeOf(cwd)).filter(
    ([path]) => !/^(fresh|other)\/(works|seal|writer)/.test(path),
  );
  const works = await catalogue.listWorks("fresh").catch(() => []);
  process.chdir(root);
  return {
    printed,
    status,
    error,
    files,
    years: works.map(({ year }) => year),
  };
}

const usual = (line) => outcomes.get(line) ?? outcomes.set(line, run(line)).get(line);

describe.each(leavesOf(createProgram()))("%s", (name, command) => {
  const [[module, called], usualArgs, cases] = COMMANDS[name];

  test.each(command.options.map((option) => [option.long, option]))("%s", async (flag, option) => {
    const each = { ...cases, column: reaches("abc", ["abc"]) }[option.name()];
    expect(each, "a new flag needs a case").toBeDefined();
    const { args = usualArgs, html, text = html ?? each, value, stub } = each;
    const line = `${name} ${args}${html ? " --html page.html" : ""}`;
    if (each.elsewhere) return;
    if (stub) {
      vi.spyOn(module, called).mockResolvedValue({ finished: false });
      expect((await run(`${line} ${flag}`)).printed).toBe('{"finished":false}\n');
    } else if (value !== undefined) {
      let options;
      vi.spyOn(module, called).mockImplementation((...passed) => {
        options = passed.at(-1);
        throw new Error("reached");
      });
      expect((await run(`${line} ${flag} ${text}`)).error).toBe("reached");
      expect(options[option.attributeName()]).toEqual(value);
    } else {
      const changed = await run(`${line} ${flag} ${text}`);
      expect(changed).not.toEqual(await usual(line));
      expect(changed.error).toBeUndefined();
      const stated = option.defaultValue ?? option.description.match(/default: (\S+)\)/)?.[1];
      if (stated) expect(await run(`${line} ${flag} ${stated}`)).toEqual(await usual(line));
    }
  });
});
