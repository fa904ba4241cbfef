import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { madeUpSongs } from "../neural/songs.ts";
import { reprise, startReprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

const cwd = tempFolder({
  ...madeUpSongs(40),
  ...madeUpSongs(6, "mtc-ann", 500),
  ...madeUpSongs(2, "two"),
});
const TINY = ["--preset", "tiny", "--device", "cpu", "--threads", "1", "--json"];
const command = (out, ...more) => [
  "train",
  "siamese",
  "songs",
  "--out",
  out,
  ...TINY,
  "--steps",
  "120",
  ...more,
];
const bytesOf = (name) => readFileSync(join(cwd, name));

describe("train siamese", () => {
  let summary;
  beforeAll(() => {
    summary = reprise(command("models/whole"), { cwd }).json;
  });

  test("learns, keeps the best weights and draws the curves", () => {
    const { history, best } = summary;
    expect(summary).toMatchObject({
      finished: true,
      steps: 120,
      device: "1 CPU thread",
      songs: { training: 32, validation: 4, test: 4 },
    });
    expect(history.at(-1).trainingLoss).toBeLessThan(0.7 * history[0].trainingLoss);
    expect(best.loss).toBe(Math.min(...history.map(({ loss }) => loss)));
    expect(summary.test.top1).toBeGreaterThan(0.8);
    expect(bytesOf("models/whole.loss.svg").toString()).toContain("Validation");
    expect(existsSync(join(cwd, "models/whole.checkpoint"))).toBe(false);
  });

  test("after Ctrl-C, and then a kill, it resumes to the very same model", async () => {
    async function stopWith(signal) {
      const checkpoint = () =>
        existsSync(join(cwd, "cut.checkpoint")) &&
        bytesOf("cut.checkpoint").toString("latin1", 0, 3000);
      const before = checkpoint();
      const { child, ended } = startReprise(command("cut"), { cwd });
      await expect.poll(checkpoint, { timeout: 60_000, interval: 5 }).not.toBe(before);
      child.kill(signal);
      return ended;
    }
    const interrupted = await stopWith("SIGINT");
    expect(interrupted.status).toBe(130);
    expect(JSON.parse(interrupted.stdout).finished).toBe(false);
    expect(
      reprise(["compare", "songs/1.mid", "songs/2.mid", "--method", "siamese", "--model", "cut"], {
        cwd,
      }).stderr,
    ).toContain("cut: its training has not ended");
    expect((await stopWith("SIGKILL")).signal).toBe("SIGKILL");
    expect(reprise(command("cut", "--overwrite"), { cwd }).stderr).toContain(
      "Resuming cut after step",
    );
    expect(bytesOf("cut").equals(bytesOf("models/whole"))).toBe(true);
  });

  test("the number of threads does not change the model, and the seed does", () => {
    const brief = (out, ...more) => reprise(command(out, "--steps", "4", ...more), { cwd }).json;
    const [one, two] = [brief("one"), brief("two.model", "--threads", "2")];
    expect(two.device).toBe("2 CPU threads");
    expect(two.history).toEqual(one.history);
    expect(brief("one", "--seed", "2", "--overwrite").history).not.toEqual(one.history);
  });

  test("its model compares songs", () => {
    const compare = (b) =>
      reprise(
        ["compare", "songs/1.mid", b, "--method", "siamese", "--model", "models/whole", "--json"],
        { cwd },
      ).json;
    expect(compare("two/1.mid")).toMatchObject({
      level: "same",
      background: expect.stringContaining("30 of the songs"),
    });
    expect(compare("mtc-ann/1.mid").level).toBe("chance");
  });

  test.each([
    [command("models/whole", "--seed", "2"), "models/whole: it is from a run that differs in seed"],
    [command("songs/3.mid"), "songs/3.mid is a music file"],
    [command("songs"), "cannot write songs: it is a folder"],
    [command("big", "--preset", "paper"), "GiB to train, and on a CPU the runtime has"],
    [command("few").with(2, "two"), "at least 4 different melodies, and these sources hold 2"],
  ])("%j is refused, and nothing is lost", (args, message) => {
    const kept = () => ["models/whole", "songs/3.mid"].map((name) => bytesOf(name).toString("hex"));
    const before = kept();
    expect(reprise(args, { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
    expect(kept()).toEqual(before);
  });
});

test("reproduce mpd-s trains each backbone once, and prints the paper's figures beside ours", () => {
  const args = [
    "reproduce",
    "mpd-s",
    "--data",
    "songs",
    "--test",
    "mtc-ann",
    "--steps",
    "16",
    ...TINY,
  ];
  const { table3, table4, table5, figure, notRun } = reprise(args, { cwd }).json;
  expect(table3.map(({ paper }) => paper)).toEqual([0.987, 0.9565, 0.9395, 0.3194]);
  for (const { twinFree, conditions } of table3) {
    expect(twinFree.top1).toBeGreaterThan(2 / twinFree.pool);
    expect(conditions.newKey).toBe(conditions.headline);
  }
  const overlap = table4.find(({ name }) => name === "Image overlap").conditions;
  expect([overlap.headline, overlap.newKey < 0.5]).toEqual([1, true]);
  expect(table5[1]).toMatchObject({ name: "mtc-ann", paper: 0.99, unfiltered: { pool: 30 } });
  expect(notRun.map(({ name }) => name)).toEqual(["POP909", "MuseData", "MTC-LC", "MTC-FS"]);
  expect(bytesOf(figure).toString()).toContain("ResNeXt-50");

  const { stdout, stderr } = reprise(args.slice(0, -1), { cwd });
  expect(stderr.match(/is already trained/g)).toHaveLength(4);
  expect(stdout).toMatch(
    new RegExp(`Edit distance +76.03 +${(100 * table4[3].unfiltered.top1).toFixed(2)}`),
  );
});
