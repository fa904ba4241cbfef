// Fits how often an unseen bar is as near to a known one: npx tsx bench/fit/bar-chance.ts DATA_FOLDER
// The odds that a bar which was found is an unseen one, and not one of the works', are that chance.
import { writeFileSync } from "node:fs";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import { BAR_INPUTS, nearnessOf, withNearness } from "../../src/guard/bar-chance.ts";
import { BarFinder } from "../../src/guard/bar-finder.ts";
import { guardWork } from "../../src/guard/index.ts";
import { withoutLines } from "../../src/music/song.ts";
import { TAU } from "../../src/originality/repeats.ts";
import { CollectionBuilder } from "../../src/search/in-memory.ts";
import { Scope } from "../../src/search/scope.ts";
import { barsOf } from "../accuracy/guard.ts";
import { TEXTURES, type Texture } from "../accuracy/outputs.ts";
import { inFull, type RealSong, realSongs, type SetName } from "../support/world.ts";
import { drawerOf, type Example, sigmoid } from "./logistic.ts";
import { minimise } from "./minimise.ts";
import { addSlopes, freshPerceptron } from "./perceptron.ts";

const random = seededRandom(8);
const all = await inFull(
  (await realSongs(process.argv[2]!)).filter(({ split }) => split === "fit"),
);
const PITCHED = ["whole", "melody", "accompaniment", "bass"] as const;
/** The sets of each kind of music, and the sizes of training set that are drawn from them. */
const KINDS: [SetName[], number[]][] = [
  [["pop"], [20, 300, 600]],
  [
    ["bands", "rwc", "web"],
    [20, 300, 1500],
  ],
  [["dances"], [20, 100, 400]],
  [["folk"], [300, 4500]],
];
const SONGS = 70;
const BARS_A_SONG = 15;

const partsOf = (song: RealSong, texture: Texture) =>
  TEXTURES[texture](song).filter(({ drums }) => !drums);

const examples: Example[] = [];
for (const [sets, sizes] of KINDS) {
  const families = new Map(
    all.filter(({ set }) => sets.includes(set)).map((song) => [song.family, song]),
  );
  for (const size of sizes) {
    const songs = shuffled([...families.values()], random);
    const textures =
      songs[0]!.set === "folk" || songs[0]!.set === "dances" ? PITCHED.slice(0, 1) : PITCHED;
    for (const known of textures) {
      const train = songs.slice(SONGS, SONGS + size).filter((song) => partsOf(song, known).length);
      if (!train.length) continue;
      const works = train.map((song) => {
        const piece = { ...song.piece, parts: partsOf(song, known) };
        return guardWork()({
          id: song.name,
          file: song.name,
          song: withoutLines({ ...song, piece }),
        });
      });
      const builder = new CollectionBuilder();
      for (const work of works) builder.add(work);
      const finder = new BarFinder([new Scope(builder.build())], works, TAU);
      const add = (some: RealSong[], texture: Texture, label: boolean, share: number) => {
        const bars = some.flatMap((song) => {
          const tokeniser = {
            steps: pick([4, 4, 12, 0], random),
            fromBeats: random() < 0.7,
            quarters: pick([4, 4, 3], random),
          };
          return shuffled(barsOf(song, partsOf(song, texture), tokeniser), random).slice(
            0,
            BARS_A_SONG,
          );
        });
        for (const bar of bars) {
          const found = finder.find(bar);
          if (!found) continue;
          // A bar counts at each nearness that it reaches, and the works' own bars at all.
          for (let nearness = label ? nearnessOf(found.copy) : 2; nearness >= 0; nearness--)
            examples.push({
              inputs: withNearness(found.inputs, nearness),
              label,
              weight: share / bars.length,
            });
        }
      };
      // A whole arrangement's generator may also give one part of it.
      const unseen = known === "whole" ? textures : [known];
      add(train.slice(0, SONGS), known, false, 1);
      for (const texture of unseen) add(songs.slice(0, SONGS), texture, true, 1 / unseen.length);
    }
  }
}

const sample = Array.from({ length: 5000 }, () => pick(examples, random).inputs);
const { network, table } = freshPerceptron(BAR_INPUTS, sample, 10, [-2], random);
const { draw } = drawerOf(examples, random);
minimise(network.weights, [...network.weights].fill(0.01), 5000, (slope) => {
  for (let n = 0; n < 400; n++) {
    const { inputs, label } = draw();
    addSlopes(network, [sigmoid(network.run(inputs)[0]!) - +label], slope);
  }
  for (const [i, weight] of network.weights.entries()) slope[i]! += 0.05 * weight;
});

writeFileSync(
  new URL("../../src/guard/bar-chance.table.json", import.meta.url),
  `${JSON.stringify(table())}\n`,
);
