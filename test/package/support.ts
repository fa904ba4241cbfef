import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { CLI } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

/** The files that a commit of the working tree would hold. */
export const projectFiles = () =>
  execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    .toString()
    .split("\0")
    .filter((path) => existsSync(path));

/** The text of each of a page's code blocks in that language. */
export const blocksOf = (page, language) =>
  Array.from(
    readFileSync(page, "utf8").matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms")),
    ([, code]) => code,
  );

/** A new folder with the examples, in which the checkout's build is installed as a link. */
export function linkedProject(files = {}) {
  const folder = tempFolder({ "package.json": '{ "type": "module" }', ...files });
  mkdirSync(`${folder}/node_modules/.bin`, { recursive: true });
  symlinkSync(resolve("."), `${folder}/node_modules/reprise`);
  symlinkSync(CLI, `${folder}/node_modules/.bin/reprise`);
  symlinkSync(resolve("examples"), `${folder}/examples`);
  return folder;
}

/** A user's environment: without what `npm test` and vitest have set, or the checkout's programs. */
export const usersEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(?!config_)|npm_config_(local_)?prefix|NODE_(ENV|PATH)|SKIP_TYPES)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.startsWith(resolve("node_modules")))
    .join(":"),
};

export const shell = (command, cwd) =>
  spawnSync(command, { shell: true, cwd, env: usersEnv, encoding: "utf8" });

/** Runs a command that must succeed, and gives its stdout and stderr. */
export function succeeds(command, cwd) {
  const { status, stdout, stderr } = shell(command, cwd);
  if (status !== 0) throw new Error(`${command}: status ${status}\n${stdout}${stderr}`);
  return { stdout, stderr };
}

/** Whether to skip some tests, because a command that they need fails. In CI nothing is skipped. */
export function lacks(command, tests) {
  const skip = !process.env.CI && shell(command).status !== 0;
  if (skip) process.stderr.write(`Skipping ${tests}: "${command}" fails.\n`);
  return skip;
}
