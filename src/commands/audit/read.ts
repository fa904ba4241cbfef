// Reads the generated and the human pieces, both in the way that the generated ones call for.
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { noteCount, pitchedParts } from "../../music/piece.ts";
import { countOf } from "../../originality/bars.ts";
import { type Cutting, shapesOf } from "../../originality/sides.ts";
import { tokeniserOf } from "../../originality/tokenised.ts";
import { Account } from "../../sources/account.ts";
import { mapWorks } from "../../sources/works.ts";
import type { AuditOptions } from "./options.ts";
import { lastOfPrompt, type Prompt, promptIn } from "./prompt.ts";
import { type Cut, cutScored } from "./tasks.ts";

/** The measure's own grid, on which nothing need be rounded. */
const TWELFTHS = 12;

const isWritten = ({ bars }: Cut) => !!bars;
const hasBars = ({ bars }: Cut) => !!bars && countOf(bars.merged) > 0;
const hasPitches = ({ bars, query }: Cut) => !!bars && noteCount(pitchedParts(query.piece)) > 0;

const read = (
  name: string,
  sources: readonly string[],
  setup: Cutting & Prompt,
  options: RunOptions,
) =>
  mapWorks(sources, cutScored, setup, {
    ...options,
    drumsAlone: true,
    recordings: true,
    stage: `Reading the ${name} set`,
  });

async function readGenerated(sources: readonly string[], setup: Cutting, options: AuditOptions) {
  const prompt = promptIn(options);
  const all = await read("generated", sources, { ...setup, ...prompt }, options);
  if (prompt.promptBars && !all.every(isWritten))
    throw new InputError("--prompt-bars needs written bars, which recordings lack: give seconds");
  const cuts = all.filter(({ query: { piece } }) =>
    piece.recording ? piece.recording.seconds > prompt.promptSeconds : noteCount(piece.parts),
  );
  if (!cuts.length) {
    const where = options.each ? ` of ${sources[0]}` : "";
    throw new InputError(`no generated piece${where} has notes after ${lastOfPrompt(prompt)}`);
  }
  return { cuts, emptyPieces: all.length - cuts.length };
}

/** All the generated sets are read in one way, so that their figures can stand side by side. */
export async function readPieces(
  sets: readonly (readonly string[])[],
  account: Account<AuditOptions>,
) {
  const { options } = account;
  const { grid, barlines } = options;
  const given = grid && grid !== TWELFTHS ? tokeniserOf([], grid) : undefined;
  const setup = { withMelody: options.keys !== "same", drums: false, tokeniser: given };
  // Each has its own account, since one set's gaps say nothing of another.
  const models = sets.map((sources) => ({
    sources,
    account: new Account(options),
    cuts: [] as Cut[],
    emptyPieces: 0,
  }));
  async function readModels(more?: RunOptions) {
    for (const model of models) {
      const reading = { ...model.account.side("generated"), ...more };
      Object.assign(model, await readGenerated(model.sources, setup, reading));
    }
  }
  await readModels();
  const written = models.flatMap(({ cuts }) => cuts.filter(isWritten));
  const barFlag = (["candidates", "grid"] as const).find((name) => options[name]);
  if (barFlag && !written.length)
    throw new InputError(`--${barFlag} needs written bars, which recordings lack`);
  if (written.length && !written.some(hasPitches)) {
    Object.assign(setup, { withMelody: false, drums: true });
    await readModels({ onNotice: undefined });
  }
  const model = models.flatMap(({ cuts }) => cuts);
  const tokeniser =
    grid === TWELFTHS
      ? undefined
      : tokeniserOf(
          model.flatMap(({ traces }) => traces ?? []),
          grid,
        );
  if (tokeniser && !grid) {
    options.onNotice?.(
      `The generated notes lie on ${tokeniser.steps} steps a beat, so all music is compared on that grid.`,
    );
  }
  const cutting = { withMelody: setup.withMelody, drums: setup.drums, tokeniser, barlines };
  const human = options.human?.length
    ? await read("human", options.human, cutting, account.side("human"))
    : [];
  if (human.length && human.every(isWritten) && !human.some(hasBars)) {
    const lacking = setup.drums ? "drums" : "pitched notes";
    throw new InputError(`the human set has no ${lacking}, so it is no yardstick for these pieces`);
  }
  const unannotated = { file: new Set<number>(), notes: new Set<number>() };
  for (const { query, bars } of [...model, ...human]) {
    const { origin } = query.grid;
    if (bars && origin !== "annotation")
      for (const shape of shapesOf(bars.merged)) unannotated[origin].add(shape);
  }
  return { models, human, cutting: { ...cutting, unannotated } };
}
