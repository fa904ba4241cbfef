import { spawn, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs the built executable. `json` is the first line of stdout parsed, and `lines` all of them. */
export function reprise(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  return {
    status,
    stdout,
    stderr,
    get lines() {
      return stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
    get json() {
      if (!stdout) throw new Error(`no output; stderr: ${stderr}`);
      return this.lines[0];
    },
  };
}

/** Starts the built executable and returns at once. `ended` gives what `reprise` would. */
export function startReprise(args, options = {}) {
  const child = spawn(process.execPath, [CLI, ...args], options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise((resolve) => {
    child.on("close", (status, signal) => resolve({ status, signal, ...output }));
  });
  return { child, output, ended };
}
