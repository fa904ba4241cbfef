import { expect, test } from "vitest";
import { meta, midi, read } from "./support.ts";

const tables = {};
function tableOf(encoding) {
  const [table, decoder] = [new Map(), new TextDecoder(encoding)];
  for (let first = 255; first > 128; first--) {
    for (const bytes of [[first], ...Array.from({ length: 191 }, (_, i) => [first, 64 + i])])
      table.set(decoder.decode(Uint8Array.from(bytes)), String.fromCharCode(...bytes));
  }
  return table;
}

/** Bytes, as the characters that `meta` takes. */
function encoded(text, encoding) {
  if (!encoding) return text;
  tables[encoding] ??= tableOf(encoding);
  return [...text]
    .map((letter) => (letter < "\x80" ? letter : tables[encoding].get(letter)))
    .join("");
}

const NOTE = [0, 0x90, 60, 64, 96, 0x80, 60, 0];
const sung = (words, encoding) =>
  words.flatMap((word) => [...meta(5, encoded(word, encoding)), ...NOTE]);
const named = (name, encoding) => meta(3, encoded(name, encoding));
const texts = ({ lyrics }) => lyrics?.map((verse) => verse.map(({ text }) => text));

test.each([
  ["shift_jis", "さくら", [..."さくらさくらやよいのソラは見わたすかぎり"]],
  ["gbk", "茉莉花", [..."好一朵美丽的茉莉花芬芳美丽满枝桠又香又白人人夸让我来将你摘下送给别人家"]],
  ["big5", "小星星", [..."一閃一閃亮晶晶滿天都是小星星許個功名掛在天上放光明"]],
  ["euc-kr", "아리랑", [..."아리랑아리랑아라리요아리랑고개로넘어간다나를버리고가시는님은"]],
  ["latin1", "Frère Jacques", ["Frè-", "re", "à", "l'é-", "té"]],
  [
    "windows-1251",
    "Берёза",
    "Во поле берёза стояла во поле кудрявая стояла некому берёзу заломати некому кудряву заломати".split(
      " ",
    ),
  ],
])("MIDI words and names in %s", async (encoding, title, words) => {
  const piece = await read(midi(named(title, encoding), sung(words, encoding)));
  expect([piece.title, texts(piece), piece.repairs]).toEqual([title, [words], []]);
});

test("a name may be in another encoding than the words", async () => {
  const words = [..."一閃一閃亮晶晶滿天都是小星星"];
  const piece = await read(midi([], [...named("旋律", "gbk"), ...sung(words, "big5")]));
  expect([piece.parts[0].name, texts(piece)]).toEqual(["旋律", [words]]);
});

test("text in doubt is left out, with the reason, and its syllables still have their times", async () => {
  const piece = await read(
    midi(meta(3, "\xb0\xa1\xb0\xa2"), [...meta(5, "\xf0\xf1\xf2\xf3"), ...NOTE]),
  );
  expect(piece).toMatchObject({
    title: "",
    syllables: [0],
    repairs: [expect.stringMatching(/encoded/)],
  });
  expect(piece.lyrics).toBeUndefined();
});

test.each([
  ["Fr\xe8re Jacques", "Frère Jacques", 0],
  ["It\x92s Time", "It’s Time", 0],
  ["\xf0\xf1\xf2\xf3", "", 1],
])("a tune's title of the bytes %j", async (bytes, title, repairs) => {
  for (const text of [`X:1\nT:${bytes}\nK:C\nCDEF|\n`, `!!!OTL: ${bytes}\n**kern\n4c\n*-\n`]) {
    const piece = await read(Buffer.from(text, "latin1"));
    expect([piece.title, piece.repairs.length]).toEqual([title, repairs]);
  }
});

test("words in two tracks count once, and other words are a further verse", async () => {
  const [first, second] = [
    ["Row ", "your ", "boat "],
    ["Down ", "the ", "stream "],
  ];
  const verses = async (...tracks) => texts(await read(midi(...tracks)));
  expect(await verses(sung(first), sung(first))).toEqual([["Row", "your", "boat"]]);
  expect(await verses(sung(first), sung(second))).toHaveLength(2);
  expect(await verses(sung(first), [...NOTE, ...NOTE, ...NOTE, ...sung(second)])).toEqual([
    ["Row", "your", "boat", "Down", "the", "stream"],
  ]);
});

test("a marker that holds a credit or an address is no section", async () => {
  const markers = [
    "Sequenced by A. Player",
    "2nd Verse (Key E)",
    "me@example.org",
    "(C) 1996",
    "untitled",
    "Coda",
  ];
  const { sections } = await read(midi(markers.flatMap((text) => [...meta(6, text), ...NOTE])));
  expect(sections.map(({ name }) => name)).toEqual(["2nd Verse (Key E)", "Coda"]);
});
