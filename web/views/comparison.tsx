// Two songs side by side: all of a comparison, or one hit of a scan.
import { useState } from "preact/hooks";
import { MOST_SOUND } from "../../src/report/html/heard.ts";
import type { ComparisonReport, ShownHit, ShownQuery } from "../../src/report/html/model.ts";
import { plural } from "../../src/report/text.ts";
import { bars, fileName, pairOdds, pickedByEar } from "../../src/report/words.ts";
import { Check, LevelBadge, SongName } from "../parts/small.tsx";
import { Timeline } from "../parts/timeline.tsx";
import { HeardPassageView } from "./heard-passage.tsx";
import { BARS_AT_ONCE, PassageView } from "./passage.tsx";
import type { Others } from "./passage-props.ts";

export function Uncounted({ query, hit }: { query: ShownQuery; hit?: ShownHit }) {
  const outside = (asked: ShownQuery["bars"], song: string) =>
    asked ? [`${song} outside ${bars({ fromBar: asked[0], toBar: asked[1] })}`] : [];
  const parts = [
    ...outside(query.bars, "A"),
    ...outside(hit?.bars, "B"),
    ...new Set(query.ignored.map((span) => `${bars(span)} of A (found in ${fileName(span.work)})`)),
  ];
  return parts.length ? <p class="quiet">Grey, and not counted: {parts.join("; ")}.</p> : null;
}

export function Pair(props: { query: ShownQuery; hit: ShownHit; others?: Others }) {
  const { query, hit } = props;
  const { passages } = hit;
  const [wanted, choose] = useState(0);
  const [whole, setWhole] = useState(false);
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
                    {plural(passage.notes, "note")}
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
          Show every passage in full, for printing
        </Check>
      )}
      {passages.map(
        (passage, i) =>
          (whole || i === chosen) &&
          (passage.heard ? (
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
    </>
  );
}

export const ComparisonView = ({ report }: { report: ComparisonReport }) => (
  <>
    <h2 class="finding">{report.finding}</h2>
    <p class="verdict">
      <LevelBadge level={report.source.level} /> {pairOdds(report.source.expect)}{" "}
      {pickedByEar(report)}
    </p>
    <Pair query={report.query} hit={report.source} others={report.priorArt} />
  </>
);
