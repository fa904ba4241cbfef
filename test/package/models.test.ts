// The models in format-N are small ones, trained briefly on the example tunes. Users have such files, so
// never write them again: if a test here fails, raise the format's version and keep reading these.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { barPerplexities, compare } from "../../src/index.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

const stored = (network) => `test/package/format-1/${network}.safetensors`;
const TUNE = "examples/catalogue/korobeiniki.abc";

test("a Siamese model of format 1 still gives its scores", async () => {
  const options = { method: "siamese", model: stored("siamese") };
  const scoreOf = async (source) =>
    (await compare("examples/catalogue/greensleeves.abc", source, options)).score;
  expect(await scoreOf("examples/held-out.abc#7")).toBeCloseTo(0.673, 2);
  expect(await scoreOf(TUNE)).toBeCloseTo(0.273, 2);
});

test("a model of format 2 in the paper's form still gives its scores", async () => {
  const options = { method: "siamese", model: "test/package/format-2/siamese.safetensors" };
  const scoreOf = async (source) =>
    (await compare("examples/catalogue/greensleeves.abc", source, options)).score;
  expect(await scoreOf("examples/catalogue/greensleeves.abc")).toBeCloseTo(3.83, 1);
  expect(await scoreOf(TUNE)).toBeCloseTo(0.295, 2);
});

test("a composer model of format 1 still gives its perplexities", async () => {
  const bars = await barPerplexities([TUNE], { model: stored("composer") });
  expect(bars.map(({ perplexity }) => perplexity)).toEqual(
    [2.496, 3.016, 2.953, 2.611, 8.141, 3.73, 2.537, 2.618].map((value) =>
      expect.closeTo(value, 2),
    ),
  );
});

test.each([
  ["siamese", () => ["compare", TUNE, TUNE, "--method", "siamese"]],
  ["composer", (folder) => ["generate", "--out", folder]],
])("a %s model of a later format is refused by name", (network, command) => {
  const later = readFileSync(stored(network), "latin1").replace('"version":"1"', '"version":"9"');
  const folder = tempFolder({ later: Buffer.from(later, "latin1") });
  expect(reprise([...command(folder), "--model", `${folder}/later`])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/^reprise: .*later: it has format 9.* reads 1 and 2\n$/),
  });
});
