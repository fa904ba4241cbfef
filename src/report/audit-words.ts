// What an audit says in sentences, for the terminal, the model card and the page alike.
import type { AnyAudit, Audit } from "../commands/audit/result.ts";
import type { Figures } from "../originality/figures.ts";
import { NOISE_WARNING } from "./musicality.ts";
import { count, plural } from "./text.ts";

export const percent = (share: number | undefined): string =>
  share === undefined ? "" : `${(100 * share).toFixed(1)}%`;

const gapsIn = ({ unchecked }: AnyAudit, side: "generated" | "train") =>
  unchecked.some((each) => each.side === side);

/** Such as "40 more generated pieces and 5 more human pieces". */
export function neededText({ againstPeople }: AnyAudit): string | undefined {
  const sets = Object.entries(againstPeople?.needed ?? {}).filter(([, more]) => more);
  return sets.map(([set, more]) => plural(more, `more ${set} piece`)).join(" and ") || undefined;
}

function unclear(result: AnyAudit): string {
  const whether = "whether the model copies more than people do";
  if (!result.human) return `No human piece is left to tell ${whether}`;
  if (result.againstPeople!.withheld) return `What was not checked leaves it unclear ${whether}`;
  const needed = neededText(result);
  return needed
    ? `It is unclear ${whether}: at these rates, about ${needed} would settle it`
    : `It is unclear ${whether}: the rates are so close that thousands more pieces would not settle it`;
}

/** Whether the model copies and, given human music, whether it does so more than people do. */
export function auditVerdict(result: AnyAudit): string {
  const { copiedPieces, pieces, training, passageShare, human, againstPeople } = result;
  if (!pieces) return "No generated piece could be compared with the training set.";
  const copying = copiedPieces.length;
  const ours = plural(pieces, gapsIn(result, "generated") ? "checked piece" : "generated piece");
  const theirs = gapsIn(result, "train")
    ? `what could be checked of the training set, ${plural(training.works, "work")}`
    : "the training set";
  const found = `${copying ? count(copying) : "None"} of ${ours} ${copying > 1 ? "hold" : "holds"} a passage copied from ${theirs}`;
  if (!againstPeople) return `${found}.`;
  const judged = {
    more: "The model copies its training set more than people do",
    less: "The model copies its training set less than people do",
    alike: "The model does not measurably copy its training set more than people do",
    unclear: unclear(result),
  }[againstPeople.copies];
  const rates = human
    ? ` (${percent(passageShare)}, against ${percent(human.passageShare)} of the human ones)`
    : "";
  return `${found}${rates}. ${judged}.`;
}

export function eachVerdict(results: readonly AnyAudit[]): string {
  const some = (which: (result: AnyAudit) => unknown) => {
    const { length } = results.filter(which);
    return length ? count(length) : "none";
  };
  const copying = `Copied passages were found in ${some(({ passageShare }) => passageShare)} of ${plural(results.length, "set")}`;
  if (!results[0]!.human) return `${copying}.`;
  const [more, open] = ["more", "unclear"].map((verdict) =>
    some(({ againstPeople }) => againstPeople!.copies === verdict),
  );
  return `${copying}. Copying more than people do: ${more}. Unclear: ${open}.`;
}

/** How original the bars are, and beside people's where like can be set against like. */
export function auditOriginality({ anyKey, sameKey, againstPeople, musicality }: Audit): string {
  const both = ({ mean, lowest10 }: Pick<Figures, "mean" | "lowest10">) =>
    `mean ${mean.toFixed(3)}, lowest tenth ${lowest10.toFixed(3)}`;
  const own = `Originality ${anyKey ? "in any key" : "in the same key"}: ${both(anyKey ?? sameKey)} (0 is a training bar; 1 shares no note with any).${musicality?.noise ? ` ${NOISE_WARNING}` : ""}`;
  const { excerpts, notesPerBar, barsPerPiece } = againstPeople ?? {};
  if (!notesPerBar || !barsPerPiece) return own;
  if (excerpts) return `${own} Human excerpts as long and as full: ${both(excerpts)}.`;
  const [notes, bars] = [notesPerBar, barsPerPiece].map((sizes) => sizes.map(Math.round));
  return `${own} It cannot be compared with the human set's: the generated pieces have ${plural(bars![0]!, "bar")} of ${plural(notes![0]!, "note")}, and the nearest human excerpts ${bars![1]} of ${notes![1]}.`;
}

/** Such as "4 bars". */
export const promptText = ({ promptBars, promptSeconds }: AnyAudit): string | undefined =>
  promptSeconds
    ? plural(promptSeconds, "second")
    : promptBars
      ? plural(promptBars, "bar")
      : undefined;

/** What was measured against what, in sentences. */
export function auditScope(result: AnyAudit): string[] {
  const { pieces, training, recordings, bars } = result;
  const heard = recordings.pieces + recordings.training;
  const written = heard ? "written " : "";
  const prompt = promptText(result);
  return [
    (heard || !bars) &&
      `${plural(pieces, "piece")}, against ${plural(training.works, "training work")}.`,
    bars &&
      `${plural(bars, "bar")} of ${plural(pieces - recordings.pieces, `${written}piece`)}, against ${plural(training.bars, "bar")} of ${plural(training.works - recordings.training, `${written}training work`)}.`,
    prompt && `The first ${prompt} of each piece, the prompt, did not count.`,
  ].filter((sentence) => typeof sentence === "string");
}

/** What limits the result. */
export function auditCaveats(result: AnyAudit): string[] {
  const { recordings, training, tuneless, emptyPieces, humanLeaks } = result;
  const ofBars = "needsBars" in result ? undefined : result;
  return [
    !ofBars &&
      "Originality (sameKey and anyKey), MORr and the closest bars need written bars on both sides.",
    recordings.pieces + recordings.training &&
      "A recording is compared with written music by its melody alone, and with recordings by its sound too.",
    training.tuneless &&
      `${plural(training.tuneless, "training work has", "training works have")} no tune.`,
    tuneless && `No tune is heard in ${plural(tuneless, "piece")}.`,
    emptyPieces &&
      `${plural(emptyPieces, "more piece has", "more pieces have")} nothing after the prompt.`,
    humanLeaks?.length &&
      `${plural(humanLeaks.length, "human piece is a version of a training work, and was", "human pieces are versions of training works, and were")} left out.`,
    ofBars?.drums &&
      "The pieces have only drums, so their bars are set against the training set's drums.",
    ofBars?.grid && `Compared on a grid of ${ofBars.grid} steps a beat.`,
    ofBars?.candidates &&
      `Searched by the paper's Algorithm 2 with K = ${ofBars.candidates}, which can miss the nearest bar.`,
    result.provenance.settings.keys === "same" &&
      "Passages were sought in any key, but the bars only in their own, and varied melodies not at all.",
  ].filter((sentence) => typeof sentence === "string");
}
