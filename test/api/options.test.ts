import { expect, test } from "vitest";
import * as reprise from "../../src/index.ts";
import { piece } from "../support/tunes.ts";

const [song, set] = ["examples/new-song.mid", ["examples/catalogue"]];
const tune = piece({ Voice: "C4 D4 E4" });

const CALLS = {
  compare: (more) => reprise.compare(song, song, more),
  scan: (more) => reprise.scan([song], { in: set, ...more }),
  audit: (more) => reprise.audit([song], { train: set, ...more }),
  index: (more) => reprise.index(set, { to: "nowhere", ...more }),
  removeWorks: (more) => reprise.removeWorks(set, { from: "nowhere", ...more }),
  dedupe: (more) => reprise.dedupe(set, more),
  motifs: (more) => reprise.motifs(set, more),
  inspect: (more) => reprise.inspect(set, more),
  disguise: (more) => reprise.disguise(song, more),
  generate: (more) => reprise.generate({ out: "nowhere", ...more }),
  loadGuard: (more) => reprise.loadGuard(set, more),
  barPerplexities: (more) => reprise.barPerplexities(set, more),
  trainSiamese: (more) => reprise.trainSiamese(set, { out: "nowhere", ...more }),
  trainComposer: (more) => reprise.trainComposer(set, { out: "nowhere", ...more }),
  reproduceMpds: (more) => reprise.reproduceMpds({ data: "nowhere", ...more }),
  reproduceMotifs: (more) => reprise.reproduceMotifs({ data: "nowhere", ...more }),
  worker: (more) => reprise.worker({ queue: "nowhere", in: set, ...more }),
  serve: (more) => reprise.serve(more),
  comparisonReport: (more) => reprise.comparisonReport({}, more),
  scanReport: (more) => reprise.scanReport([], [song], { in: set, ...more }),
  auditReport: (more) => reprise.auditReport({}, [song], { train: set, ...more }),
  motifsReport: (more) => reprise.motifsReport([], set, more),
  dedupeReport: (more) => reprise.dedupeReport({}, set, more),
  analyse: async (more) => reprise.analyse(tune, more),
  compareSongs: (more) => reprise.compareSongs(reprise.analyse(tune), reprise.analyse(tune), more),
};

test.each(Object.keys(CALLS))("%s refuses an option that it does not know", async (name) => {
  await expect(CALLS[name]({ ignores: set })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining('there is no option "ignores"'),
  });
});

test("so is another function's option, with the names to choose from", async () => {
  await expect(CALLS.scan({ sourceBars: [1, 2] })).rejects.toThrow(/"sourceBars".* bars, before,/);
});

test("a run and its report take one object, and an undefined option is no option", async () => {
  const options = { priorArt: set, notices: ["A draft."], top: undefined };
  const result = await reprise.compare(song, `${set[0]}/londonderry-air.abc`, options);
  expect((await reprise.comparisonReport(result, options)).notices).toEqual(["A draft."]);
});
