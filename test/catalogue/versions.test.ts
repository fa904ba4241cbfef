// A catalogue trusts works whose numbers are current, so nothing that makes a work may change under
// its number. Each fingerprint is filed under that number: raise it in src/catalogue/versions.ts,
// and the next run writes the new file. After a change of code that can change no result, such as
// a faster loop, renew the file with `npx vitest run test/catalogue/versions -u`.
import { readdirSync, readFileSync, statSync } from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";
import { seedsOf } from "../../src/catalogue/seeds.ts";
import { ANALYSIS, READERS } from "../../src/catalogue/versions.ts";
import { sha256Of } from "../../src/files/hash.ts";
import { readPieces } from "../../src/formats/index.ts";
import { noteRows } from "../../src/music/notes.ts";
import { analyse } from "../../src/music/song.ts";
import { EXAMPLES } from "../support/examples.ts";

const digest = (value) => sha256Of(JSON.stringify(value)).slice(0, 12);

/** A file's operators, keywords and literals. Names, types, comments and layout play no part. */
function logicOf(path) {
  const text = readFileSync(path, "utf8");
  if (path.endsWith(".json")) return JSON.parse(text);
  const options = { compilerOptions: { target: "esnext", module: "esnext" } };
  const tokens = [];
  const visit = (node) => {
    if (ts.isImportDeclaration(node)) return;
    if (ts.isLiteralExpression(node)) tokens.push(node.text);
    else if (!ts.isIdentifier(node)) tokens.push(ts.SyntaxKind[node.operator ?? node.kind]);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, ts.transpileModule(text, options).outputText, "esnext"));
  return tokens;
}

const filesOf = (path) =>
  statSync(path).isFile()
    ? [path]
    : readdirSync(path).flatMap((name) => filesOf(`${path}/${name}`));

const codeOf = (...paths) =>
  paths
    .flatMap(filesOf)
    .filter((path) => !/(\.d|write|\.wasm|\.weights)\.ts$/.test(path))
    .map((path) => `${path} ${digest(logicOf(path))}\n`)
    .join("");

test("the examples' bars, lines and seeds are those of the analysis's number", async () => {
  let found = "";
  for (const [name, bytes] of Object.entries(EXAMPLES)) {
    const song = analyse((await readPieces(bytes))[0]);
    const { downbeats, origin } = song.grid;
    const bars = Array.from(downbeats, (time) => time.toFixed(3));
    found += `${name}: ${bars.length} bars from the ${origin}, the first at ${bars[0]} ${digest(bars)}\n`;
    for (const { role, parts, notes } of song.melody.lines) {
      found += `  ${role} of parts ${parts}, ${notes.length} notes ${digest(noteRows(notes))}\n`;
    }
    found += `  tuneful ${song.melody.tuneful}, seeds ${digest([...seedsOf(song).hashes])}\n`;
  }
  await expect(found).toMatchFileSnapshot(`versions/analysis-${ANALYSIS}-results.txt`);
});

test("the analysis's code and tables are those of its number", async () => {
  const code = codeOf(
    "src/music/barlines",
    "src/music/melody",
    "src/music/grid.ts",
    "src/music/network.ts",
    "kernels/music",
    "src/music/layers.ts",
    "src/match/prepare",
    "src/catalogue/note-seeds.ts",
    "src/catalogue/seeds.ts",
  );
  await expect(code).toMatchFileSnapshot(`versions/analysis-${ANALYSIS}-code.txt`);
});

test.each(Object.entries(READERS))(
  "the %s reader's code is that of its number",
  async (format, reader) => {
    const printed = format === "midi" ? [] : ["src/formats/score.ts"];
    const code =
      format === "audio"
        ? codeOf("src/audio", "kernels/audio")
        : codeOf(`src/formats/${format}`, "src/formats/timeline.ts", ...printed);
    await expect(code).toMatchFileSnapshot(`versions/${format}-${reader}-code.txt`);
  },
);
