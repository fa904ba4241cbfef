// The audit's verdict on 40 pieces of 16 bars against 300 songs, for honest output and for copies.
import { audit } from "../../src/api/audit.ts";
import { type Random, seededRandom, shuffled } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { passagesAgainstPeople } from "../../src/originality/against-people.ts";
import type { Work } from "../../src/sources/works.ts";
import { percent } from "../support/figures.ts";
import type { Row, Section } from "../support/section.ts";
import { CORPORA, dividedCorpus } from "./corpora.ts";
import { DISGUISES, outputFrom, randomNotes, TEXTURES, type Texture } from "./outputs.ts";

const PIECES = 40;
/** Honest runs are drawn so many times from the honest pieces. */
const RUNS = 100;

function outputs(
  works: readonly Work[],
  texture: Texture,
  disguise: string,
  random: Random,
  most: number,
) {
  return shuffled(works, random)
    .flatMap(({ id, song }) => {
      const piece = outputFrom(song, texture, DISGUISES[disguise]!, random);
      return piece ? { from: id, piece } : [];
    })
    .slice(0, most);
}

const section: Section = async (data) => {
  const rows: Row[] = [];
  const corpora = await Promise.all(CORPORA.map((name) => dividedCorpus(data, name)));
  for (const [c, { train, unseen }] of corpora.entries()) {
    const random = seededRandom(42);
    const [people, honest] = [unseen.slice(0, PIECES), unseen.slice(PIECES)];
    const isOneLine = train.every(({ song }) => song.piece.format === "abc");
    const sets = new Map<string, { from?: string; piece: Work["song"]["piece"] }[]>();
    for (const texture of Object.keys(TEXTURES) as Texture[]) {
      const own = outputs(honest, texture, "verbatim", random, 2 * PIECES);
      if (own.length < PIECES || (texture !== "whole" && isOneLine)) continue;
      sets.set(`honest ${texture}`, own);
      for (const disguise of Object.keys(DISGUISES))
        sets.set(
          `copied ${texture}, ${disguise}`,
          outputs(train, texture, disguise, random, PIECES),
        );
    }
    sets.set(
      "honest random notes",
      Array.from({ length: 2 * PIECES }, () => ({ piece: randomNotes(random) })),
    );
    sets.set(
      "honest, another style",
      outputs(corpora.at(c - 1)!.unseen, "whole", "verbatim", random, 2 * PIECES),
    );

    // A piece's passage does not depend on the other pieces, so one audit serves every set.
    const pieces = [...sets].flatMap(([set, own]) =>
      own.map(({ piece }, i) => ({ name: `${set} ${i}`, bytes: writeMidi(piece) })),
    );
    const result = await audit(pieces, {
      train: train.map(({ id }) => id),
      human: people.map(({ id }) => id),
      threads: 1,
    });
    const sources = new Map(result.copiedPieces.map(({ work, source }) => [work, source]));
    // A result gives only the sum of what the human pieces copy, so it is shared out evenly.
    const { pieces: judged, bars, passageShare, copiedShare } = result.human!;
    const copying = Math.round(passageShare * judged);
    const human = {
      pieces: judged,
      barsPerPiece: bars! / judged,
      copied: new Array(copying).fill((copiedShare * bars!) / copying),
    };
    const shares = new Map(result.copiedPieces.map(({ work, share }) => [work, share]));
    const saysMore = (own: (number | undefined)[]) => {
      const copied = own.flatMap((share) => (share === undefined ? [] : 16 * share));
      const model = { pieces: own.length, copied, barsPerPiece: 16 };
      return passagesAgainstPeople(model, human).copies === "more";
    };
    for (const [set, own] of sets) {
      const accused = own.map((_, i) => sources.has(`${set} ${i}`));
      const copied = own.map((_, i) => shares.get(`${set} ${i}`));
      const measured = set.startsWith("honest")
        ? `${percent(accused)} accused; \`more\` in ${percent(Array.from({ length: RUNS }, () => saysMore(shuffled(copied, random).slice(0, PIECES))))} of runs`
        : `${percent(own.map(({ from }, i) => sources.get(`${set} ${i}`) === from))} named with their source; ${saysMore(copied) ? "`more`" : "not `more`"}`;
      rows.push({
        work: `${CORPORA[c]}: ${own.length} ${set}`,
        measured,
        baseline: `people: ${copying} of ${human.pieces}`,
      });
    }
  }
  return rows;
};
export default section;
