import { join } from "node:path";
import { compare } from "../../src/commands/compare.ts";
import { aligner } from "../../src/match/align/aligner.ts";
import type { EncodedLine } from "../../src/match/prepare/encode.ts";
import { reprise } from "../../src/match/reprise.ts";
import { plainAlign, plainSurvey } from "../../test/match/oracle.ts";
import { labelled, melodyAlone } from "../accuracy/melodies.ts";
import { filesIn, pop909 } from "../support/data.ts";
import { CLI, inScratch, listOf, timeNode } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";

function secondsOf(work: () => void): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

const ms = (seconds: number) => `${(1000 * seconds).toFixed(seconds < 0.01 ? 1 : 0)} ms`;

async function againstTheOracle(paths: string[], queryPath: string): Promise<Row> {
  const melodies = (await labelled(paths)).map((song) => reprise.prepare(melodyAlone(song)));
  const query = melodies[paths.indexOf(queryPath)]!;
  for (const source of melodies.slice(0, 200)) reprise.score(query, source);
  const whole = secondsOf(() => {
    for (const source of melodies) reprise.score(query, source);
  });
  // The oracle makes the same calls to its own survey and alignment; it weighs no evidence.
  const { survey, align } = aligner();
  const calls: (() => unknown)[] = [];
  aligner().survey = function (q, s, speed, report) {
    calls.push(() => plainSurvey(q as EncodedLine, s as EncodedLine, speed));
    survey.call(this, q, s, speed, report);
  };
  aligner().align = function (q, s, overlay, toll, taken) {
    calls.push(() => plainAlign(q, s, overlay, toll));
    return align.call(this, q, s, overlay, toll, taken);
  };
  const sample = melodies.filter((_, i) => i % 9 === 0);
  for (const source of sample) reprise.score(query, source);
  Object.assign(aligner(), { survey, align });
  const plain = (secondsOf(() => calls.map((call) => call())) * melodies.length) / sample.length;
  return {
    work: `One whole melody against POP909's ${melodies.length}, exhaustive, in the library`,
    measured: `${ms(whole)} (${(plain / whole).toFixed(0)}×)`,
    baseline: `the plain oracle ${plain.toFixed(1)} s, from a ninth of them`,
  };
}

const match: Section = (data) =>
  inScratch(async (scratch) => {
    const { all, heldOut } = pop909(data);
    const query = heldOut[20]!;
    const scan = (queries: string, ...flags: string[]) => [
      CLI,
      "scan",
      queries,
      "--in",
      join(data, "pop909"),
      "--json",
      ...flags,
    ];
    const batch = listOf(heldOut.slice(0, 30), join(scratch, "batch.txt"));
    const [one, two] = ["1", "2"].map((threads) =>
      timeNode(scan(batch, "--exhaustive", "--threads", threads), 1),
    );
    const rows: Row[] = [
      await againstTheOracle(all, query),
      {
        work: "One whole song against POP909's files, every line, exhaustive, whole command, one thread",
        measured: ms(timeNode(scan(query, "--exhaustive", "--threads", "1")).seconds),
      },
      {
        work: "30 songs the same way, two threads against one",
        measured: `${two!.seconds.toFixed(1)} s (${(one!.seconds / two!.seconds).toFixed(2)}×), ${one!.stdout === two!.stdout ? "the same result" : "ANOTHER RESULT"}`,
        baseline: `${one!.seconds.toFixed(1)} s`,
      },
    ];

    const bands = filesIn(join(data, "rwc"), /\.mid$/);
    const excerpts = ["later", "earlier"].map(
      (side) => filesIn(join(data, "disputes/mcic", side), /\.mid$/)[0]!,
    );
    const pairs = {
      "two excerpts": excerpts,
      "two POP909 songs": [query, heldOut[21]!],
      "a POP909 song and itself": [query, query],
      "two band arrangements": bands.slice(3, 5),
    };
    for (const [name, [a, b]] of Object.entries(pairs)) {
      const bare = timeNode(["-e", "0"], 15).seconds;
      const { seconds } = timeNode([CLI, "compare", a!, b!], 15);
      for (let n = 0; n < 20; n++) await compare(a!, b!);
      const start = performance.now();
      for (let n = 0; n < 20; n++) await compare(a!, b!);
      rows.push({
        work: `\`compare\` of ${name}, whole process`,
        measured: `${ms(seconds)} (${(seconds / bare).toFixed(1)}×); warm in the library ${ms((performance.now() - start) / 20_000)}`,
        baseline: `\`node -e 0\` ${ms(bare)}`,
      });
    }
    return rows;
  });
export default match;
