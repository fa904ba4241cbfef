// The library refuses what the executable would.
import { join } from "node:path";
import { expect, test } from "vitest";
import { RULES } from "../../src/api/options.ts";
import { createProgram } from "../../src/cli/program.ts";
import * as exported from "../../src/index.ts";
import { tempFolder, treeOf } from "../support/folders.ts";

const library = { ...exported };
const folder = tempFolder();
const path = join(folder, "absent");
const paths = [path];

/** For each command, its function, the arguments before the options, and the options that it needs. */
const CALLS = {
  compare: ["compare", [path, path]],
  scan: ["scan", [paths], { in: paths }],
  index: ["index", [paths], { to: path }],
  dedupe: ["dedupe", [paths]],
  worker: ["worker", [], { queue: "none", in: paths }],
  audit: ["audit", [paths], { train: paths }],
  motifs: ["motifs", [paths]],
  serve: ["serve", [], { in: paths }],
  inspect: ["inspect", [paths]],
  generate: ["generate", [], { out: path }],
  disguise: ["disguise", [path]],
  "train siamese": ["trainSiamese", [paths], { out: path }],
  "train composer": ["trainComposer", [paths], { out: path }],
  "reproduce mpd-s": ["reproduceMpds", [], { data: path }],
  "reproduce motifs": ["reproduceMotifs", [], { data: path }],
};
const OF_THE_EXECUTABLE = ["json", "html", "csv", "details", "failOn", "list", "remove"];

const refused = (call, name) =>
  expect(call).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(new RegExp(`^${name} must be `)),
  });

test.each(Object.entries(CALLS))("%s checks every argument and option", async (command, call) => {
  const [name, args, needed = {}] = call;
  const { options } = command
    .split(" ")
    .reduce(
      (parent, word) => parent.commands.find((each) => each.name() === word),
      createProgram(),
    );
  const names = options.map((option) =>
    option.attributeName().replace(/^generator$/, "generators"),
  );
  // Only an audit has a verdict that depends on it. Elsewhere it bears on the exit status alone.
  const apart = [...OF_THE_EXECUTABLE, name !== "audit" && "allowUnchecked"];
  for (const option of names.filter((each) => !apart.includes(each))) {
    for (const value of [Number.NaN, -1000, Infinity, null, "", [""], {}]) {
      await refused(library[name](...args, { ...needed, [option]: value }), option);
    }
  }
  for (const option of name === "serve" ? [] : Object.keys(needed)) {
    await refused(library[name](...args, { ...needed, [option]: undefined }), option);
  }
  for (const [i, arg] of args.entries()) {
    await refused(library[name](...args.with(i, arg === path ? paths : path), needed), "\\w+");
  }
  await refused(library[name](...args, null), "[\\w ]+");
  expect(treeOf(folder)).toEqual({});
});

test.each([
  ["in", path],
  ["in", []],
  ["top", 1.5],
  ["top", "3"],
  ["top", 0],
  ["threads", 0],
  ["all", "false"],
  ["bars", [9]],
  ["bars", [9, 8]],
  ["bars", "9-16"],
  ["part", 2],
  ["barlines", "File"],
  ["method", "none"],
  ["onSkip", "log"],
])("%s cannot be %j", (name, value) =>
  refused(library.scan(paths, { in: paths, [name]: value }), name),
);

test.each([
  ["top", ["", " 3", "3.5", "1e3", "0x10", "-1", "3px"], "3", 3],
  ["strength", ["%", "1.1", "101%", "-0.1"], "25%", 0.25],
  ["split", ["8", "8:0", "1:1:1:1", "8:"], "8:1:.5", [8, 1, 0.5]],
])("%s is read strictly from text", (name, wrong, right, value) => {
  expect(wrong.filter((text) => RULES[name].parse(text) !== undefined)).toEqual([]);
  expect(RULES[name].parse(right)).toEqual(value);
});
