import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/api/audit.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { pieceOf } from "../../src/neural/composer/score.ts";
import { madeUpBars, madeUpPiece, songFolder } from "../neural/composer/support.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

const train = songFolder(4);
const human = tempFolder({ "people/a.mid": writeMidi(madeUpPiece(50)) });
const options = { train: [train], keys: "same", barlines: "file", threads: 1 };

describe("--reference", () => {
  // After a prompt of two bars: the true bar without its four accompanying notes, then the true bar.
  const continuation = (seed) =>
    madeUpBars(seed, 4).map((bar, i) => (i === 2 ? bar.filter(({ track }) => track === 0) : bar));
  const unnamed = (piece) => ({
    ...piece,
    parts: piece.parts.map((part) => ({ ...part, name: "" })),
  });
  const generated = tempFolder({
    "01.mid": writeMidi(pieceOf(continuation(1))),
    "02-7.mid": writeMidi(unnamed(pieceOf(continuation(2)))),
    "stranger.mid": writeMidi(madeUpPiece(9)),
  });

  test("pairs pieces by name, and scores the bars after the prompt", async () => {
    const notices = [];
    const { quality } = await audit([generated], {
      ...options,
      reference: train,
      promptBars: 2,
      onNotice: (text) => notices.push(text),
    });
    expect(quality.pieces).toBe(2);
    expect(quality.nextBar.f1Note.value).toBeCloseTo(12 / 16);
    expect(quality.allBars.f1Note.value).toBeCloseTo((12 / 16 + 1) / 2);
    expect(notices.join()).toMatch(/leaves out 1 of 3 pieces, such as .*stranger/);
  });

  test("adds rows to the model's card", () => {
    const { stdout } = reprise([
      "audit",
      generated,
      "--train",
      train,
      "--reference",
      train,
      "--prompt-bars",
      "2",
      "--barlines",
      "file",
    ]);
    expect(stdout).toMatch(/\| F1_note, first bar after the prompt +\| 0\.750/);
  });

  test("refuses references that pair with nothing, or with two", async () => {
    await expect(audit([generated], { ...options, reference: human })).rejects.toThrow(
      "no generated piece has",
    );
    const twice = tempFolder({
      "a/01.mid": writeMidi(madeUpPiece(1)),
      "b/01.mid": writeMidi(madeUpPiece(2)),
    });
    await expect(audit([generated], { ...options, reference: twice })).rejects.toThrow(
      "could continue either",
    );
  });
});

describe("--perplexity", () => {
  const withFile = (text, more = {}) =>
    audit([human], {
      ...options,
      ...more,
      perplexity: join(tempFolder({ "p.csv": text }), "p.csv"),
    });
  // Bars 1 and 4 of a made-up song are its motif; 2 and 3 are played once.
  const lines = [
    "01.mid,1,2",
    `${train}/02.mid,4,4`,
    "01.mid,2,4",
    "03.mid,3,8",
    "people/a.mid,1,3",
    "a.mid,2,4",
  ];
  const clean = ["work,bar,perplexity", ...lines].join("\n");

  test("gives PPLr on training songs and on unseen ones", async () => {
    const { perplexity } = await withFile(clean, { human: [human] });
    expect(perplexity).toMatchObject({
      training: { bars: 4, pplr: { value: 0.5 } },
      unseen: { bars: 2, pplr: { value: 0.75 } },
    });
  });

  test("reads the file as a spreadsheet or pandas saves it", async () => {
    const saved = `\ufeff,Work,Bar,Perplexity\r\n${lines.map((line, i) => `${i},"${line.replace(",", '", ')}\r\n`).join("")}\r\n`;
    expect((await withFile(saved)).perplexity).toEqual((await withFile(clean)).perplexity);
  });

  test("says what it left out", async () => {
    const notices = [];
    await withFile(`${clean}\n01.mid,99,2`, { onNotice: (text) => notices.push(text) });
    expect(notices[0]).toMatch(/3 of 7 lines .* line 6: people\/a.mid, bar 1/);
  });

  test.each([
    ["work;bar;perplexity\n01.mid;1;2", "must name the columns"],
    ["work,bar,perplexity\n01.mid,1,0.7", 'line 2: "0.7" is not a perplexity'],
    ["work,bar,perplexity\n01.mid,x,2", "not a bar's number"],
    ["work,bar,perplexity\n01.mid,1", "line 2"],
    ["work,bar,perplexity\nnone.mid,1,2", "no line names a bar"],
    ["", "no line names a bar"],
  ])("refuses %j", async (text, message) => {
    await expect(withFile(text)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(message),
    });
  });
});
