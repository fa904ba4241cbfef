// Reads the generated and the human pieces, both in the way that the generated ones call for.
import { InputError } from "../../base/errors.ts";
import type { RunOptions, Skipped } from "../../base/run.ts";
import { noteCount } from "../../music/piece.ts";
import { countOf } from "../../originality/bars.ts";
import { type Cutting, shapesOf } from "../../originality/sides.ts";
import { tokeniserOf } from "../../originality/tokenised.ts";
import { mapWorks } from "../../sources/works.ts";
import { type Cut, cutScored } from "./tasks.ts";

interface Reading extends RunOptions {
  readonly human?: readonly string[];
  readonly promptBars?: number;
  readonly keys?: "same" | "any";
  readonly grid?: number;
}

/** The measure's own grid, on which nothing need be rounded. */
const TWELFTHS = 12;

const hasNotes = ({ query, bars }: Cut) => !bars || noteCount(query.piece.parts) > 0;
const hasBars = ({ bars }: Cut) => !!bars && countOf(bars.merged) > 0;
const isWritten = ({ bars }: Cut) => !!bars;

const read = (
  name: string,
  sources: readonly string[],
  setup: Cutting & { promptBars: number },
  options: RunOptions,
) =>
  mapWorks(sources, cutScored, setup, {
    ...options,
    drumsAlone: true,
    recordings: true,
    stage: `Reading the ${name} set`,
  });

async function readGenerated(sources: readonly string[], options: Reading) {
  const { promptBars = 0, grid } = options;
  const tokeniser = grid && grid !== TWELFTHS ? tokeniserOf([], grid) : undefined;
  const setup = { withMelody: options.keys !== "same", drums: false, tokeniser, promptBars };
  let unreadable = 0;
  const onSkip = (skipped: Skipped) => {
    unreadable++;
    options.onSkip?.(skipped);
  };
  let all = await read("generated", sources, setup, { ...options, onSkip });
  if (!all.some(hasNotes))
    throw new InputError(`no generated piece has notes after bar ${promptBars}`);
  if (promptBars && !all.every(isWritten))
    throw new InputError("--prompt-bars needs written bars, which recordings lack");
  if (all.some(isWritten) && !all.some(hasBars)) {
    Object.assign(setup, { withMelody: false, drums: true });
    all = await read("generated", sources, setup, {
      ...options,
      onSkip: undefined,
      onNotice: undefined,
    });
  }
  const cuts = all.filter(hasNotes);
  return { cuts, setup, unreadable, emptyPieces: all.length - cuts.length };
}

export async function readPieces(generated: readonly string[], options: Reading) {
  const { grid, barlines } = options;
  const { cuts: model, setup, ...leftOut } = await readGenerated(generated, options);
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
    ? await read("human", options.human, { ...cutting, promptBars: 0 }, options)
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
  return { model, human, leftOut, cutting: { ...cutting, unannotated } };
}
