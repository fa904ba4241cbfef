// Whole commands of this build and of an earlier commit's, in turn, each with its own catalogues.
// COMMIT names the commit (default: HEAD), ONLY=pattern picks rows, and RUNS=n repeats each (default: 3).
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { KEPT, realSets } from "../support/catalogues.ts";
import { filesIn, pop909 } from "../support/data.ts";
import { CLI, inScratch, listOf, type Timed, timeNode } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";
import { shapesIn } from "../support/shapes.ts";
import { medley } from "./recordings.ts";

const RUNS = Number(process.env.RUNS ?? 3);

/** The commit's executable. It is built once, and kept. */
function builtAt(commit: string): string {
  const hash = execFileSync("git", ["rev-parse", "--short", commit], { encoding: "utf8" }).trim();
  const folder = join(KEPT, `commit-${hash}`);
  const cli = join(folder, "dist", "cli.js");
  if (!existsSync(cli)) {
    mkdirSync(folder, { recursive: true });
    const input = execFileSync("git", ["archive", hash], { maxBuffer: 2 ** 30 });
    execFileSync("tar", ["-x", "-C", folder], { input });
    execFileSync("npm", ["ci"], { cwd: folder, stdio: "ignore" });
  }
  return cli;
}

/** A command's arguments, given the folder that holds its build's catalogues. */
type Command = (own: string) => string[];

async function commandsOf(data: string, scratch: string): Promise<Record<string, Command>> {
  const shapes = await shapesIn(data, scratch);
  const list = (name: string, paths: string[]) => listOf(paths, join(scratch, name));
  const folder = join(scratch, "300");
  mkdirSync(folder);
  for (const [i, path] of shapes.files300.entries()) symlinkSync(path, join(folder, `${i}.mid`));
  const [train, heldOut] = (["train", "heldOut"] as const).map((set) =>
    list(set, pop909(data)[set]),
  ) as [string, string];
  const excerpts = list("excerpts", filesIn(join(data, "disputes/mcic"), /\.mid$/));
  const [band, other] = [shapes.band[0]!, shapes.otherBand[0]!];
  const inReal =
    (...args: string[]): Command =>
    (own) => [...args, "--in", join(own, "real")];
  const audit = (against: string, ...flags: string[]) => [
    ...["audit", heldOut, "--train", against],
    ...flags,
  ];
  return {
    "`scan`: an arrangement in the real works": inReal("scan", band),
    "`scan`: a piano arrangement in them": inReal("scan", pop909(data).heldOut[0]!),
    "`scan`: the disputes' 116 excerpts in them": inReal("scan", excerpts),
    "`scan`: a hum in them": inReal("scan", join(data, "audio/hums/pop/obladi-5.opus")),
    "`scan`: a mix of four minutes in them": inReal("scan", medley(data, 4)),
    "`find`: twelve notes in them": inReal("find", "EEFG GFED CCDE"),
    "`scan`: an arrangement in a folder of 300 files": () => ["scan", band, "--in", folder],
    "`scan`: 10,000 bars in that folder": () => ["scan", shapes.bars10000[0]!, "--in", folder],
    "`dedupe`: that folder": () => ["dedupe", folder],
    "`compare`: two arrangements": () => ["compare", band, other],
    "`compare`: an arrangement with itself": () => ["compare", band, band],
    "`audit`: a fifth of POP909 against the rest": () => audit(train),
    "`audit`: the same in the same key": () => audit(train, "--keys", "same"),
    "`audit`: the same against a catalogue": (own) => audit(join(own, "train")),
  };
}

/** Each pair or group that a command's JSON reports as a finding. */
function findingsIn(stdout: string): Set<string> {
  const isFinding = ({ level }: { level?: string }) => level !== "chance" && level !== "possible";
  const findings = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .flatMap(({ query = "", hits, copiedPieces, groups, level }) => [
      ...(hits ?? copiedPieces ?? [])
        .filter(isFinding)
        .map(({ work }: never) => `${query} ${work}`),
      ...(groups ?? []).map((group: string[]) => group.toSorted().join()),
      ...(level && isFinding({ level }) ? [level] : []),
    ]);
  return new Set(findings);
}

function agreement(now: Timed, then: Timed): string {
  const [ours, theirs] = [findingsIn(now.stdout), findingsIn(then.stdout)];
  const common = [...ours].filter((finding) => theirs.has(finding)).length;
  return `${common} findings agree, ${ours.size - common} are new, ${theirs.size - common} are gone`;
}

const median = (runs: Timed[]) => runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1]!;

const rowOf = (work: string, now: Timed, then: Timed, note: string): Row => ({
  work,
  measured: `${now.seconds.toFixed(2)} s, ${(then.seconds / now.seconds).toFixed(2)}× as fast`,
  baseline: `${then.seconds.toFixed(2)} s; ${note}`,
});

const against: Section = (given) =>
  inScratch(async (scratch) => {
    const data = resolve(given);
    const builds = [CLI, builtAt(process.env.COMMIT ?? "HEAD")].map((cli, i) => ({
      cli,
      own: join(scratch, `build-${i}`),
    }));
    const inTurn = (command: Command) =>
      builds.map(({ cli, own }) => timeNode([cli, ...command(own), "--json"], 1)) as [Timed, Timed];
    const commands = await commandsOf(data, scratch);
    const indexed = inTurn((own) => ["index", ...realSets(data), "--to", join(own, "real")]);
    inTurn((own) => ["index", `@${join(scratch, "train")}`, "--to", join(own, "train")]);
    const [size, earlier] = builds.map(({ own }) => statSync(join(own, "real", "works.mdb")).size);
    const grown = `the catalogue is ${(size! / earlier!).toFixed(2)}× as large`;
    const rows = [rowOf("`index`: the real works", ...indexed, grown)];
    for (const [work, command] of Object.entries(commands)) {
      if (!new RegExp(process.env.ONLY ?? "").test(work)) continue;
      const runs = Array.from({ length: RUNS }, () => inTurn(command));
      const [now, then] = [median(runs.map(([run]) => run)), median(runs.map(([, run]) => run))];
      rows.push(rowOf(work, now, then, agreement(now, then)));
      console.error(Object.values(rows.at(-1)!).join("; "));
    }
    return rows;
  });
export default against;
