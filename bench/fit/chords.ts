// Fits the chord estimator on POP909's training songs: npx tsx bench/fit/chords.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { pick, randomIndex, seededRandom } from "../../src/base/random.ts";
import { FEATURES } from "../../src/music/harmony/beats.ts";
import { bestPath, CHORDS, scoreChords } from "../../src/music/harmony/estimate.ts";
import { type LabelledBeats, labelledBeats, timeRight } from "../support/chords.ts";
import { pop909 } from "../support/data.ts";
import { minimise } from "./minimise.ts";

const [STEPS, BATCH] = [1500, 200];

const data = process.argv[2]!;
const songs: LabelledBeats[] = [];
for (const path of pop909(data).train) songs.push(await labelledBeats(data, path));

const random = seededRandom(1);
const weights = new Float64Array(2 * (FEATURES + 1));
const scores = new Float64Array(CHORDS);
minimise(
  weights,
  Array.from(weights, () => 0.1),
  STEPS,
  (slope) => {
    for (let n = 0; n < BATCH; n++) {
      const { features, labels } = pick(songs, random);
      const beat = randomIndex(random, labels.length);
      if (labels[beat]! < 0) continue;
      scoreChords(features, beat, weights, scores);
      const most = Math.max(...scores);
      const total = scores.reduce((sum, score) => sum + Math.exp(score - most), 0);
      for (let chord = 0; chord < CHORDS; chord++) {
        const error = Math.exp(scores[chord]! - most) / total - +(chord === labels[beat]);
        if (Math.abs(error) < 1e-3) continue;
        const own = chord < 12 ? 0 : FEATURES + 1;
        slope[own + FEATURES]! += error;
        for (let f = 0; f < FEATURES; f++)
          slope[own + f - (f % 12) + ((f + 24 - chord) % 12)]! +=
            error * features[FEATURES * beat + f]!;
      }
    }
  },
);

let best = {
  weights: Array.from(weights, (value) => Number(value.toFixed(2))),
  changeCosts: [1, 2, 4],
};
const rightWith = (model: typeof best) =>
  timeRight(songs.slice(0, 150), ({ beats, features }) => bestPath(beats, features, model));
for (const weakness of [2, 1, 0]) {
  best = [0, 1, 2, 3, 5, 8]
    .map((cost) => ({ ...best, changeCosts: best.changeCosts.with(weakness, cost) }))
    .map((model) => ({ model, right: rightWith(model) }))
    .reduce((a, b) => (b.right > a.right ? b : a)).model;
}
console.log(
  `Right on training songs: ${rightWith(best).toFixed(3)}, with changes at ${best.changeCosts}`,
);
writeFileSync(
  new URL("../../src/music/harmony/estimate.table.json", import.meta.url),
  `${JSON.stringify(best)}\n`,
);
