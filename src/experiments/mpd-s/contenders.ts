// The things that the tables compare: a network, any `--method`, and plain overlap of the images.
import type { Method } from "../../match/method.ts";
import { notesFrom } from "../../music/notes.ts";
import { songOfLine } from "../../music/song.ts";
import type { Embedder } from "../../neural/siamese/embedder.ts";
import { IMAGE, litPixels } from "../../neural/siamese/image.ts";
import { BAR_QUARTERS, type Window } from "../../neural/siamese/windows.ts";
import type { Contender } from "./trial.ts";

const ranksFirst = (scores: ArrayLike<number>, own: number): boolean =>
  Array.from(scores).every((score, i) => i === own || score < scores[own]!);

export const networkContender =
  (embedder: Embedder): Contender =>
  async (pool) => {
    const originals = await embedder.embed(pool);
    return async (copies) => {
      const hits: boolean[] = [];
      await embedder.eachQueryAwaited(await embedder.embed(copies), originals, (logits, own) => {
        hits.push(ranksFirst(logits, own));
      });
      return hits;
    };
  };

/** Jaccard similarity of the lit pixels of the paper's images. It learns nothing. */
export const overlapContender: Contender = async (pool) => {
  const holders: number[][] = Array.from({ length: IMAGE.height * IMAGE.width }, () => []);
  const sizes = pool.map((window, i) => {
    const pixels = litPixels(window);
    for (const pixel of pixels) holders[pixel]!.push(i);
    return pixels.length;
  });
  return async (copies) =>
    copies.map((copy, own) => {
      const pixels = litPixels(copy);
      const shared = new Float64Array(pool.length);
      for (const pixel of pixels) for (const i of holders[pixel] ?? []) shared[i]!++;
      const jaccard = shared.map((both, i) => both / (pixels.length + sizes[i]! - both));
      return ranksFirst(jaccard, own);
    });
};

const songOf = (window: Window) => songOfLine(notesFrom(window), BAR_QUARTERS);

export const methodContender =
  (method: Method): Contender =>
  async (pool) => {
    const originals: unknown[] = [];
    for (const window of pool) originals.push(await method.prepare(songOf(window)));
    return async (copies) => {
      const hits: boolean[] = [];
      for (const [own, copy] of copies.entries()) {
        const query = await method.prepare(songOf(copy));
        const toBeat = method.score(query, originals[own]).score;
        hits.push(
          originals.every((other, i) => i === own || method.score(query, other).score < toBeat),
        );
      }
      return hits;
    };
  };
