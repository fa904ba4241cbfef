// The shipped composer at its default settings, and the guard, held to `audit` and to a full scan.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { audit } from "../../src/api/audit.ts";
import { spread } from "../../src/base/arithmetic.ts";
import { randomIndex, seededRandom } from "../../src/base/random.ts";
import { type GenerateOptions, generate } from "../../src/commands/generate.ts";
import { Guard, readGuarded } from "../../src/guard/index.ts";
import { reprise } from "../../src/match/reprise.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { pitchedParts } from "../../src/music/piece.ts";
import { analyse, type Song } from "../../src/music/song.ts";
import { arrange } from "../../src/neural/composer/arrangement.ts";
import { inCommonTime, pieceOf, trackNotes } from "../../src/neural/composer/score.ts";
import { barsOf, countOf, jaccard } from "../../src/originality/bars.ts";
import { LEAST_NOTES } from "../../src/originality/copies.ts";
import { TAU } from "../../src/originality/repeats.ts";
import { loadWorks } from "../../src/sources/works.ts";
import { pop909 } from "../support/data.ts";
import { percent } from "../support/figures.ts";
import type { Row, Section } from "../support/section.ts";

const PIECES = 48;
const PHRASES = 100;

/** For each bar, whether it is much the same as the one before. */
function loops({ piece, grid }: Song): boolean[] {
  const bars = barsOf(pitchedParts(piece), grid);
  return Array.from({ length: countOf(bars) - 1 }, (_, i) => jaccard(bars, i, bars, i + 1) >= TAU);
}

const loopShare = async (sources: string[], barlines?: "file") =>
  percent((await loadWorks(sources, { barlines })).flatMap(({ song }) => loops(song)));

async function generated(folder: string, train: string[], heldOut: string[]): Promise<Row[]> {
  const run = async (name: string, options: Partial<GenerateOptions>) => {
    const out = join(folder, name);
    await generate({ out, count: PIECES, ...options });
    return [out];
  };
  const copies = async (sources: string[]) => {
    const { perBar } = await audit(sources, { train, grid: 12, perBar: true });
    const copied = perBar!.filter(
      (bar) => bar.notes >= LEAST_NOTES && bar.anyKey! <= 1 - TAU + 1e-9,
    );
    return `${copied.length} of ${perBar!.length}`;
  };
  const cool = { temperature: 0.5 };
  return [
    {
      work: "Bars that repeat the bar before (J ≥ 0.8), default settings",
      measured: await loopShare(await run("default", {}), "file"),
      baseline: `people: ${await loopShare(heldOut)}`,
    },
    {
      work: "Copied bars of six notes or more, by `audit`, at temperature 0.5 with `--avoid`",
      measured: await copies(await run("guarded", { ...cool, avoid: train })),
      baseline: `without: ${await copies(await run("unguarded", cool))}`,
    },
  ];
}

/** Eight bars of a song's melody in another key, with each note changed at so high a chance. */
async function phrases(train: string[]): Promise<Row[]> {
  const works = await readGuarded(train, {});
  const guard = new Guard(works);
  const songs = await loadWorks(spread(train, PHRASES));
  const random = seededRandom(1);
  return [0, 0.25].map((changed) => {
    const found = songs.flatMap(({ song }) => {
      const bars = inCommonTime(arrange(song));
      const from = bars.length >> 1;
      const vary = () => (random() < changed ? [-2, -1, 1, 2][randomIndex(random, 4)]! : 0);
      const phrase = bars
        .slice(from, from + 8)
        .map((bar) =>
          bar
            .filter(({ track }) => track === 0)
            .map((n) => ({ ...n, pitch: n.pitch + 3 + vary() })),
        );
      if (phrase.flat().length < 16) return [];
      const prepared = reprise.prepare(analyse(pieceOf(phrase), { barlines: "file" }));
      const source = reprise.prepare(song);
      const aligned = reprise.score(prepared, source).chance * works.length <= STRONG;
      return [{ aligned, guarded: !!guard.checkPhrase(trackNotes(phrase, 0)) }];
    });
    return {
      work: `The guard stops a copied 8-bar melody, ${100 * changed}% of its notes changed (${found.length} phrases)`,
      measured: percent(found.map(({ guarded }) => guarded)),
      baseline: `the matcher, told the source: ${percent(found.map(({ aligned }) => aligned))}`,
    };
  });
}

const section: Section = async (data) => {
  const { train, heldOut } = pop909(data);
  const folder = mkdtempSync(join(tmpdir(), "reprise-composer-"));
  try {
    return [...(await generated(folder, train, heldOut)), ...(await phrases(train))];
  } finally {
    rmSync(folder, { recursive: true });
  }
};
export default section;
