import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { afterAll } from "vitest";
import { startReprise } from "./cli.ts";
import { tempFolder } from "./folders.ts";

const started = [];
afterAll(() => Promise.all(started.map(({ child, ended }) => child.kill() && ended)));

/** `reprise serve` on a free loopback port. `temporary` is where it keeps uploads meanwhile. */
export async function startServer(args = [], env = {}) {
  const temporary = tempFolder();
  const server = startReprise(["serve", "--port", "0", ...args], {
    env: { ...process.env, TMPDIR: temporary, ...env },
  });
  started.push(server);
  const url = await new Promise((resolve, reject) => {
    server.child.stdout.once("data", (text) => resolve(text.match(/http\S+/)[0]));
    server.ended.then(({ stderr }) => reject(new Error(stderr)));
  });
  const post = (route, fields, init) =>
    fetch(`${url}api/${route}`, { method: "POST", body: form(fields), ...init });
  return { ...server, url, temporary, post };
}

export const upload = (path, name = basename(path)) => new File([readFileSync(path)], name);

function form(fields) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) body.append(name, value);
  }
  return body;
}
