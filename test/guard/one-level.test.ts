import { basename, join } from "node:path";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { audit, loadGuard, scan } from "../../src/api/index.ts";
import { bars, midi, moved, tune, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";

/** Too many to be aligned one by one. */
const WORKS = 400;
const PIECES = 120;

const plan = fc.record({
  source: fc.nat(WORKS - 1),
  length: fc.integer({ min: 1, max: 6 }),
  semitones: fc.integer({ min: -5, max: 6 }),
  every: fc.constantFrom(3, 4, 5, 7, 1000),
});

/** A new tune with some bars of a known one, of which every so many notes are changed. */
const pieceOf = ({ source, length, semitones, every }, own) => [
  ...bars(tune(own), 1, 4),
  ...moved(bars(tune(source), 5, 4 + length), { semitones }).map(([at, length, pitch], i) => [
    at,
    length,
    pitch + (i % every === 2 ? 2 : 0),
  ]),
  ...bars(tune(own), 5 + length, 16),
];

test("what a scan calls strong, the audit accuses and the guard stops, with the same odds", async () => {
  const pieces = fc
    .sample(plan, { seed: 1, numRuns: PIECES })
    .map((each, i) => pieceOf(each, 5000 + i));
  const root = tempFolder({
    "known.zip": zipSync(tunes("known", 0, WORKS), { level: 0 }),
    ...Object.fromEntries(pieces.map((rows, i) => [`new/${i}.mid`, midi(rows)])),
  });
  const [known, made] = [[join(root, "known.zip")], [join(root, "new")]];
  const options = { threads: 1 };
  const claim = (source, odds) => `${basename(source)} ${odds.toPrecision(6)}`;

  const scanned = {};
  for (const { query, hits } of await scan(made, { ...options, in: known })) {
    const hit = hits.find(({ level }) => level !== "possible");
    if (hit) scanned[basename(query)] = claim(hit.work, hit.expect);
  }
  expect(Object.keys(scanned).length).toBeGreaterThan(PIECES / 4);
  expect(Object.keys(scanned).length).toBeLessThan((3 * PIECES) / 4);

  const { copiedPieces } = await audit(made, { ...options, train: known });
  const audited = copiedPieces.map((copy) => [
    basename(copy.work),
    claim(copy.source, copy.expect),
  ]);
  expect(Object.fromEntries(audited)).toEqual(scanned);

  const guard = await loadGuard(known, options);
  const stopped = pieces.flatMap((rows, i) => {
    const copy = guard.checkPhrase(rows);
    return copy ? [[`${i}.mid`, claim(copy.work, copy.expect)]] : [];
  });
  expect(Object.fromEntries(stopped)).toEqual(scanned);
});
