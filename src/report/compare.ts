import type { Comparison } from "../commands/compare.ts";
import type { PriorArt } from "../commands/prior-art.ts";
import type { Level } from "../match/score/significance.ts";
import { uncheckedLines } from "./account.ts";
import { identityText, NEVER_RAISES, NO_MELODY, notableProgressions, shareText } from "./beside.ts";
import { phraseLines, progressionLines } from "./harmony.ts";
import { workText } from "./metadata.ts";
import { type Paint, paintLevel, plain } from "./paint.ts";
import { closing, ignoredLines, numbered, passageLines } from "./passages.ts";
import { heldText, ownHolders, priorArtFinding, stretchName, versionText } from "./prior-art.ts";
import { soundFinding } from "./sound.ts";
import { table } from "./table.ts";
import { count, plural, printable } from "./text.ts";
import {
  bars,
  capital,
  IDENTICAL,
  NOT_COMPARED,
  otherSound,
  pairOdds,
  pickedByEar,
  sameMelody,
  selection,
} from "./words.ts";

function finding(result: Comparison & { level: Level }): string {
  const { level, selected } = result;
  if (result.identical) return `Same: A and B ${IDENTICAL}.`;
  const [a, b] = [selection(selected?.query, "A"), selection(selected?.source, "B")];
  const bySound = soundFinding(result, a, b);
  if (bySound) return `${capital(level)}: ${bySound}`;
  const both = `${a} and ${b}`;
  return {
    same: `Same: ${both} have ${sameMelody(result, selected)}.`,
    strong: `Strong: ${both} share more than chance explains.`,
    possible: `Possible: ${both} are alike enough to be worth a listen.`,
    chance: `Chance: ${both} share no more than unrelated music does.`,
  }[level];
}

/** So many passages are given in full, and so many by their headings. */
const PASSAGES = { inFull: 2, listed: 8 };
const MOST = { phrases: 3, holders: 5 };

const andMore = (more: number, what: string): string[] =>
  more > 0 ? [`And ${plural(more, `more ${what}`)}; --json and --html have them all.`] : [];

function passagesText({ passages }: Comparison, paint: Paint): string {
  const blocks = passages
    .slice(0, PASSAGES.listed)
    .map((passage, i) =>
      passageLines(passage, paint, true).slice(0, i < PASSAGES.inFull ? undefined : 1),
    );
  return [numbered(blocks), ...andMore(passages.length - blocks.length, "passage")].join("\n");
}

/** Each passage's holders, and under each of its phrases those that it adds. */
function priorArtTable(
  { priorArt, priorArtSearch: { stretches } }: PriorArt,
  paint: Paint,
): string {
  if (!priorArt.length) return "";
  const lines = stretches.flatMap((stretch) => {
    const holders = ownHolders(stretch, stretches);
    if (stretch.passage >= PASSAGES.listed || (stretch.isPhrase && !holders.length)) return [];
    const rows = holders.slice(0, MOST.holders).map((holder) => {
      const work = priorArt.find(({ work }) => work === holder.work)!;
      const named = workText(work.work, { title: work.title, artist: work.metadata?.artist });
      const about = [named, versionText(work)].filter(Boolean).join(", ");
      return [holder.year ?? "undated", heldText(holder, stretch), bars(holder), about];
    });
    const more = holders.length - rows.length;
    const below = [
      ...(rows.length
        ? table(rows, "rr").split("\n")
        : [stretch.notes ? "No other work has most of it." : "No other recording has it."]),
      ...(more ? [`And ${count(more)} more; --json and --csv list them all.`] : []),
    ];
    return [stretchName(stretch), ...below.map((line) => `  ${line}`)];
  });
  return [paint("bold", "Prior art, the earliest first"), ...lines].join("\n");
}

export function comparisonText(result: Comparison, paint: Paint = plain): string {
  const { level, score, method, passages } = result;
  const scored = [
    `${method === "reprise" ? "Score" : `The ${method} score is`} ${score.toFixed(2)}.`,
    ...identityText(result.identity, " of all that was compared"),
  ].join(" ");
  const beside = [
    ...progressionLines(notableProgressions(result)),
    ...phraseLines(result.words.slice(0, MOST.phrases)),
    ...andMore(result.words.length - MOST.phrases, "phrase"),
  ];
  const { priorArt, priorArtSearch } = result;
  const art = priorArt && priorArtSearch && { priorArt, priorArtSearch };
  return [
    `A  ${printable(result.query)}\nB  ${printable(result.source)}`,
    !level
      ? result.chordsAlone
        ? NO_MELODY
        : NOT_COMPARED
      : [
          paintLevel(paint, level, printable(finding({ ...result, level }))),
          ...otherSound({ ...result, level }),
          ...(result.identical ? [] : [pairOdds(result)]),
          ...pickedByEar(result.selected),
          ...shareText(result),
        ].join("\n"),
    uncheckedLines(result.unchecked, paint).join("\n"),
    art && `${paint("bold", "Prior art.")} ${priorArtFinding(art).map(printable).join("\n")}`,
    passagesText(result, paint),
    art && priorArtTable(art, paint),
    beside.length
      ? [...beside, NEVER_RAISES].join("\n")
      : result.chordsAlone && "They have no four chords in a row in common.",
    ignoredLines(result.ignored).join("\n"),
    closing(
      result.background,
      passages.some(({ pairs }) => pairs.length),
      paint,
      level ? `${scored}\n` : "",
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}
