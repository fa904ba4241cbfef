// Prior art and a passage's other holders, in words for the terminal and the page alike.
import type { PriorArtSearch, PriorWork, SharedStretch } from "../commands/prior-art.ts";
import type { Holder, PassageAmongOthers } from "../search/commonness.ts";
import { count, plural } from "./text.ts";
import { bars, fileName, oneIn } from "./words.ts";

export interface DescribedArt {
  readonly priorArt: readonly Omit<PriorWork, "passages">[];
  readonly priorArtSearch: PriorArtSearch;
}

export const versionText = ({ versionOf }: Pick<Holder, "versionOf">): string | undefined =>
  versionOf && `a version of ${versionOf === "query" ? "A" : "B"}`;

const titleOf = ({ title, work }: Holder) => `“${title ?? fileName(work)}”`;

/** Such as “Londonderry Air” (1855, a version of B). */
function holderText(holder: Holder): string {
  const known = [holder.year, versionText(holder)].filter(Boolean).join(", ");
  return `${titleOf(holder)}${known && ` (${known})`}`;
}

const MOST_NAMED = 3;

function listed(holders: readonly Holder[], name = holderText): string {
  const more = holders.length - MOST_NAMED;
  const names = [
    ...holders.slice(0, MOST_NAMED).map(name),
    ...(more > 0 ? [`${count(more)} more`] : []),
  ];
  return [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" and ");
}

/** Nothing where a passage was not searched for, and no other hit has it. */
export function commonness({ alsoIn }: Pick<PassageAmongOthers, "alsoIn">): string[] {
  if (!alsoIn) return [];
  return [
    alsoIn.length
      ? `It is matched about as closely in ${listed(alsoIn)}.`
      : "No other work searched matches it as closely.",
  ];
}

function remainsText({ priorArt, priorArtSearch: { remains } }: DescribedArt): string[] {
  const taken = priorArt.filter(({ takenAway }) => takenAway);
  if (!taken.length) return [];
  const { notes, of, level, expect, expectIsBound } = remains;
  const them = taken.length === priorArt.length ? "" : listed(taken, titleOf);
  const without = `Without what ${them || (taken.length > 1 ? "they" : "it")} ${taken.length > 1 ? "have" : "has"}`;
  const left = of
    ? ` ${notes ? count(notes) : "none"} of the ${plural(of, "shared note")} ${notes > 1 ? "remain" : "remains"}, and`
    : "";
  const verdict =
    level === "chance"
      ? "A and B share no more than unrelated music does"
      : `the level is ${level} (${oneIn(expect, expectIsBound)} unrelated pairs)`;
  const unsure = taken.filter(({ earlier }) => earlier === null).length;
  const which = unsure < taken.length ? `${count(unsure)} of them` : unsure > 1 ? "they" : "it";
  return [
    `${without},${left} ${verdict}.`,
    ...(unsure ? [`Whether ${which} came before B is not known.`] : []),
  ];
}

/** What was searched, what was found, and what is left without it. */
export function priorArtFinding(art: DescribedArt): string[] {
  const { priorArt: works, priorArtSearch: search } = art;
  const { stretches, before, undated, searched, sourceYear } = search;
  if (!stretches.length) return ["None was looked for, since no shared passage counts."];
  const isSound = stretches.every(({ notes }) => !notes);
  const kind = isSound ? "other recording" : "other work";
  const where = `${before === undefined ? "" : `dated before ${before} `}in ${search.in.map((name) => `“${name}”`).join(" and ")}`;
  if (!searched) return [`None could be looked for, since there is no ${kind} ${where}.`];
  const among = `${plural(searched, kind)} ${where}`;
  const several = stretches.filter(({ isPhrase }) => !isPhrase).length > 1;
  const what = `${several ? "A shared" : "The shared"} passage, or a part of ${several ? "one" : "it"},`;
  const atLeast = stretches.some(({ isCommon }) => isCommon) ? "at least " : "";
  const [first] = works;
  const versions = works.filter(
    (work) => work.versionOf && work.earlier !== false && work !== first,
  );
  const later = works.filter(({ earlier }) => earlier === false).length;
  const undatedVersions = works.filter(({ takenAway, earlier }) => !takenAway && earlier === null);
  return [
    `${what} was found in ${works.length ? atLeast + count(works.length) : "none"} of the ${among}${works.length === 1 ? `: ${holderText(first!)}` : ""}.`,
    works.length > 1 &&
      (first!.year === null
        ? `None has a year: ${listed(works)}.`
        : `The earliest that is dated is ${holderText(first!)}.`),
    first?.year &&
      versions.length > 0 &&
      `Also among them ${versions.length > 1 ? "are" : "is"} ${listed(versions)}.`,
    later > 0 &&
      `${later === works.length ? (later > 1 ? "None is" : "It is not") : `${count(later)} ${later > 1 ? "are" : "is"} not`} earlier than B (${sourceYear}).`,
    undatedVersions.length > 0 &&
      "A version without a year may be a later copy, so it is not taken for prior art.",
    ...remainsText(art),
    undated > 0 && `Works without a year were not searched: ${count(undated)}.`,
  ].filter((line) => typeof line === "string");
}

/** Such as "Passage 1, bars 9–16 of A". */
export const stretchName = ({ passage, isPhrase, query }: SharedStretch): string =>
  `${isPhrase ? "Its phrase in" : `Passage ${passage + 1},`} ${bars(query)} of A`;

/** Such as "12 of 14 shared notes". Sound has no notes. */
export const heldText = ({ notes }: { notes: number }, stretch: SharedStretch): string =>
  stretch.notes ? `${count(notes)} of ${plural(stretch.notes, "shared note")}` : "the same sound";

/** A phrase's holders that do not hold most of its passage too. A passage's are all its own. */
export function ownHolders(stretch: SharedStretch, all: readonly SharedStretch[]) {
  const whole = all.find(({ passage }) => passage === stretch.passage)!;
  return stretch.holders.filter(
    ({ work }) => stretch === whole || !whole.holders.some((holder) => holder.work === work),
  );
}
