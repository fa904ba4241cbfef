import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";
import { startServer, upload } from "../support/server.ts";

test("a job that never pauses ends when its server is killed, and leaves no upload", async () => {
  const folder = tempFolder({
    "endless.cjs": `const { emit } = process;
      process.emit = (...event) => {
        const result = emit.apply(process, event);
        if (!event[1]?.command) return result;
        require("fs").writeFileSync(__dirname + "/begun", "");
        for (const end = Date.now() + 200_000; Date.now() < end; );
      };`,
  });
  const server = await startServer([], { NODE_OPTIONS: `--require ${folder}/endless.cjs` });
  const asking = server.post("motifs", { source: upload("examples/new-song.mid") }).catch(() => {});
  await until(() => existsSync(join(folder, "begun")));
  server.child.kill("SIGKILL");
  // The job's process shares the server's stderr, which therefore closes only when both have ended.
  await Promise.all([server.ended, asking]);
  expect(readdirSync(server.temporary)).toEqual([]);
});
