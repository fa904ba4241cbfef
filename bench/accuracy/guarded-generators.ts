// N-gram generators with the guard in their loop, as guard.md says, and what an audit says of their pieces.
import { audit } from "../../src/api/audit.ts";
import { pick, type Random, seededRandom } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import type { Guard } from "../../src/guard/index.ts";
import { musicalTime } from "../../src/music/grid.ts";
import { type Note, noteRows, notesFrom } from "../../src/music/notes.ts";
import { type Piece, plainPiece } from "../../src/music/piece.ts";
import type { Work } from "../../src/sources/works.ts";
import { percent } from "../support/figures.ts";
import type { Row } from "../support/section.ts";
import { outputFrom } from "./outputs.ts";

const ORDERS = [3, 4, 5, 6, 7, 8];
const PIECES = { generated: 20, human: 200 };
const BARS = 16;
/** After so many refusals a bar is left silent. With each one, the generator looks a note less far back. */
const DRAWS = 12;

/** A pitch, and the sixteenths until the next note. */
type Token = readonly [pitch: number, sixteenths: number];

/** Draws the token that follows some others in a training melody, by the last `order` − 1 that any has. */
function generatorOf(train: readonly Work[], random: Random) {
  const following = new Map<string, Token[]>();
  for (const { song } of train) {
    const rows = noteRows(song.melody.lines[0]!.notes);
    const steps = rows.map(([onset]) => Math.round(4 * musicalTime(song.grid, onset)));
    const tokens = rows
      .map(([, , pitch], i): Token => [pitch, Math.min((steps[i + 1] ?? Infinity) - steps[i]!, 16)])
      .filter(([, sixteenths]) => sixteenths > 0);
    for (const [i, token] of tokens.entries()) {
      for (let back = 0; back < ORDERS.at(-1)! && back <= i; back++) {
        const context = tokens.slice(i - back, i).join(" ");
        if (!following.get(context)?.push(token)) following.set(context, [token]);
      }
    }
  }
  return (earlier: readonly Token[], order: number): Token => {
    for (let back = Math.min(order - 1, earlier.length); ; back--) {
      const next = following.get(earlier.slice(earlier.length - back).join(" "));
      if (next) return pick(next, random);
    }
  };
}

function pieceBy(next: ReturnType<typeof generatorOf>, order: number, guard?: Guard): Piece {
  let [tokens, notes, time] = [[] as Token[], [] as Note[], 0];
  for (let start = 0; start < 4 * BARS; start += 4) {
    for (let draw = 0; draw < DRAWS && time < start + 4; draw++) {
      const [drawn, bar] = [[...tokens], [] as Note[]];
      let end = time;
      while (end < start + 4) {
        const [pitch, sixteenths] = drawn[drawn.push(next(drawn, Math.max(order - draw, 2))) - 1]!;
        bar.push([end, sixteenths / 4, pitch]);
        end += sixteenths / 4;
      }
      const fromDownbeat = bar.map(([onset, ...rest]): Note => [onset - start, ...rest]);
      if (guard?.checkBar(fromDownbeat) ?? guard?.checkPhrase([...notes, ...bar])) continue;
      [tokens, notes, time] = [drawn, [...notes, ...bar], end];
    }
    time = Math.max(time, start + 4);
  }
  return plainPiece([{ name: "", drums: false, notes: notesFrom(notes) }]);
}

export async function guardedGenerators(
  corpus: string,
  { train, unseen }: Record<"train" | "unseen", Work[]>,
  guard: Guard,
): Promise<Row[]> {
  const random = seededRandom(5);
  const next = generatorOf(train, random);
  const people = unseen.flatMap(({ song }) => outputFrom(song, "melody", {}, random) ?? []);
  const sets = new Map([["people", people.slice(0, PIECES.human)]]);
  for (const order of ORDERS) {
    const pieces = (by?: Guard) =>
      Array.from({ length: PIECES.generated }, () => pieceBy(next, order, by));
    sets.set(`free ${order}`, pieces()).set(`guarded ${order}`, pieces(guard));
  }
  const { copiedPieces } = await audit(
    [...sets].flatMap(([set, pieces]) =>
      pieces.map((piece, i) => ({ name: `${set} ${i}`, bytes: writeMidi(piece) })),
    ),
    { train: train.map(({ id }) => id), threads: 1 },
  );
  const accused = (set: string) =>
    percent(sets.get(set)!.map((_, i) => copiedPieces.some(({ work }) => work === `${set} ${i}`)));
  return ORDERS.map((order) => ({
    work: `${corpus}: ${PIECES.generated} pieces of a guarded generator of order ${order} accused`,
    measured: accused(`guarded ${order}`),
    baseline: `unguarded: ${accused(`free ${order}`)}; people: ${accused("people")}`,
  }));
}
