// Two songs side by side: all of a comparison, or one hit of a scan.

import { useState } from "preact/hooks";
import type { Selection } from "../../src/match/query.ts";
import { identityText, shareText } from "../../src/report/beside.ts";
import { MOST_SOUND } from "../../src/report/html/heard.ts";
import type {
  ComparisonReport,
  PackedTune,
  ShownHit,
  ShownQuery,
} from "../../src/report/html/model.ts";
import { secondsText } from "../../src/report/sound.ts";
import { plural } from "../../src/report/text.ts";
import {
  bars,
  fileName,
  otherSound,
  pairOdds,
  pickedByEar,
  selection,
} from "../../src/report/words.ts";
import { usePrinting } from "../parts/hooks.ts";
import { Check, LevelBadge, letterOf, SongName } from "../parts/small.tsx";
import { Timeline } from "../parts/timeline.tsx";
import { Progressions, SharedWords } from "./harmony.tsx";
import { HeardPassageView } from "./heard-passage.tsx";
import { BARS_AT_ONCE, PassageView } from "./passage.tsx";
import type { Others } from "./passage-props.ts";
import { PriorArtView } from "./prior-art.tsx";
import { SoundPassageView } from "./sound-passage.tsx";

export function Uncounted({ query, hit }: { query: ShownQuery; hit?: ShownHit }) {
  const outside = ({ bars, time }: Selection = {}, song: string) =>
    bars || time ? [`all but ${selection({ bars, time }, song)}`] : [];
  const parts = [
    ...outside(query, "A"),
    ...outside(hit, "B"),
    ...new Set(query.ignored.map((span) => `${bars(span)} of A (found in ${fileName(span.work)})`)),
  ];
  return parts.length ? <p class="quiet">Grey, and not counted: {parts.join("; ")}.</p> : null;
}

const BARS_FROM = {
  notes: "were found from its notes, since its file’s barlines do not fit them",
  annotation: "are those of the beat annotation beside its file",
};

/** Bar numbers that are not the file's own would otherwise puzzle whoever looks them up. */
function MovedBarlines({ tunes }: { tunes: readonly PackedTune[] }) {
  const moved = tunes.flatMap(({ barsFrom }, song) =>
    barsFrom ? `The bars of ${letterOf(song)} ${BARS_FROM[barsFrom]}.` : [],
  );
  if (!moved.length) return null;
  return (
    <p class="quiet">
      {moved.join(" ")} Their numbers may differ from those in your own copy; the times do not.
    </p>
  );
}

export function Pair(props: { query: ShownQuery; hit: ShownHit; others?: Others }) {
  const { query, hit } = props;
  const { passages } = hit;
  const [wanted, choose] = useState(0);
  const [whole, setWhole] = useState(false);
  const printing = usePrinting();
  const chosen = wanted < passages.length ? wanted : 0;
  const repeated = passages.some(({ query, source }) => query.repeats[0] || source.repeats[0]);
  let summary = `They share ${plural(passages.length, "passage")}.`;
  if (!passages.length) summary = "No passage stands out from chance.";
  else if (hit.level === "chance" && !passages.some(({ ignored }) => ignored)) {
    summary = "Where they come closest is shown, though chance explains it.";
  }
  const several = passages.length > 1;
  const long = passages.some(({ query, heard, ...rest }) => {
    const { from, to } = heard?.along === "source" ? rest.source : query;
    return heard ? to - from > MOST_SOUND.passage : query.toBar! - query.fromBar! >= BARS_AT_ONCE;
  });
  return (
    <>
      <div class="overview">
        <SongName song={0} named={query.tune} />
        <Timeline query={query} hit={hit} chosen={chosen} onChoose={choose} />
        <SongName song={1} named={hit.tune} />
      </div>
      <p class="quiet">
        Each strip is a song’s melody from start to end. {summary}{" "}
        {repeated && "A dashed box is a place where a passage comes back."}
      </p>
      <Uncounted query={query} hit={hit} />
      <MovedBarlines tunes={[query.tune, hit.tune]} />
      {hit.level !== "chance" && <p>{[...otherSound(hit), ...shareText(hit)].join(" ")}</p>}
      {several && (
        <ol class="passages" aria-label="Shared passages">
          {passages.map((passage, i) => (
            <li key={i}>
              <button
                type="button"
                class={passage.ignored ? "ignored" : ""}
                aria-pressed={i === chosen}
                onClick={() => choose(i)}
              >
                <b>{i + 1}</b>
                <span>
                  A {bars(passage.query)}, B {bars(passage.source)}
                  <small>
                    {passage.kind === "sound"
                      ? `${secondsText(passage.source)} of sound`
                      : plural(passage.notes, "note")}
                    {passage.ignored && ", ignored"}
                  </small>
                </span>
              </button>
            </li>
          ))}
        </ol>
      )}
      {(several || long) && (
        <Check checked={whole} onChange={setWhole}>
          Show every passage in full
        </Check>
      )}
      {passages.map(
        (passage, i) =>
          (whole || printing || i === chosen) &&
          (passage.kind === "sound" ? (
            <SoundPassageView key={i} {...props} passage={passage} number={i + 1} whole={whole} />
          ) : passage.heard ? (
            <HeardPassageView
              key={i}
              {...props}
              passage={passage}
              heard={passage.heard}
              number={i + 1}
              whole={whole}
            />
          ) : (
            <PassageView key={i} {...props} passage={passage} number={i + 1} whole={whole} />
          )),
      )}
      <SharedWords hit={hit} />
    </>
  );
}

export const ComparisonView = ({ report }: { report: ComparisonReport }) => (
  <>
    <h2 class="finding">{report.finding}</h2>
    {!report.isCompared ? (
      <>
        <div class="overview">
          <SongName song={0} named={report.query.tune} />
          <SongName song={1} named={report.source.tune} />
        </div>
        {report.chordsAlone && !report.progressions?.length && (
          <p>They have no four chords in a row in common.</p>
        )}
        <SharedWords hit={report.source} />
      </>
    ) : (
      <>
        <p class="verdict">
          <LevelBadge {...report.source} /> {!report.source.identical && pairOdds(report.source)}{" "}
          {pickedByEar(report)}
        </p>
        {report.priorArt && (
          <p class="verdict">
            <b>Prior art.</b> {report.priorArt.finding.join(" ")}
          </p>
        )}
        <Pair query={report.query} hit={report.source} />
        <p class="quiet">{identityText(report.identity, " of all that was compared")}</p>
        {report.priorArt && <PriorArtView report={report} art={report.priorArt} />}
      </>
    )}
    <Progressions progressions={report.progressions} />
  </>
);
