import { expect, test } from "vitest";
import { soak } from "../../bench/support/soak.ts";
import { setUp } from "../support/catalogues.ts";
import { borrowing, midi, tunes } from "../support/collections.ts";

test("eight clients get right replies while works are added and removed", async () => {
  const { at, update } = setUp({
    ...tunes("songs", 0, 12),
    ...tunes("passing", 20, 24),
    "stays.mid": midi(borrowing(500, 7)),
    "passes.mid": midi(borrowing(501, 22)),
  });
  await update();
  const result = await soak({
    catalogue: at("saved"),
    passing: at("passing"),
    queries: [at("stays.mid"), at("passes.mid")],
    clients: 8,
    seconds: 4,
    parts: 1,
  });
  expect(result).toMatchObject({ works: [16, 12], failures: [], wrong: 0 });
  expect(Math.min(result.withThem + result.without, result.updates)).toBeGreaterThan(0);
});
