// Prior art: each shared passage and phrase, with the works that hold it in line beneath.
import { useMemo } from "preact/hooks";
import { estimateKey } from "../../src/music/key.ts";
import { MOST_SOUND } from "../../src/report/html/heard.ts";
import type {
  ComparisonReport,
  ShownPriorArt,
  ShownQuery,
  ShownStretch,
} from "../../src/report/html/model.ts";
import { heldText, stretchName, versionText } from "../../src/report/prior-art.ts";
import { count, plural } from "../../src/report/text.ts";
import { bars } from "../../src/report/words.ts";
import { inSeconds, MARGIN, sampleOf } from "../music/clips.ts";
import { keyAround, type Layer, plainLayer, queryLayer, sourceLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { barsOf, startsIn, unpack } from "../music/tune.ts";
import { HeardRoll } from "../parts/heard-roll.tsx";
import { type Take, usePlayer } from "../parts/hooks.ts";
import { Rolls } from "../parts/rolls.tsx";
import { Row } from "../parts/row.tsx";
import { letterOf, PlayButton, SongName } from "../parts/small.tsx";
import { takesOf } from "./heard-passage.tsx";
import { BARS_AT_ONCE } from "./passage.tsx";

interface Props {
  readonly report: ComparisonReport;
  readonly art: ShownPriorArt;
  readonly stretch: ShownStretch;
}

/** A and B come first. */
const FIRST_HOLDER = 2;

/** The two songs' layers, where they are written, and each holder with its layer or what was heard. */
function laidOut({ report, art: { works, searchedWith }, stretch }: Props) {
  const passage = report.source.passages[stretch.passage]!;
  const top: ShownQuery =
    searchedWith === "query" ? report.query : { tune: report.source.tune, ignored: [] };
  const span = stretch[searchedWith];
  const run = top.tune.recording
    ? []
    : barsOf(unpack(top.tune), span.fromBar!, span.toBar!).slice(0, BARS_AT_ONCE);
  const within = (layer: Layer): Layer => ({
    ...layer,
    marks: layer.marks.map((mark) =>
      startsIn(mark.partner ?? mark, span)
        ? { ...mark, telling: false }
        : { ...mark, telling: false, kind: "outside" },
    ),
  });
  const own: [song: number, layer: Layer][] = [];
  if (run.length && passage.heard)
    own.push([+(searchedWith === "source"), within(plainLayer(unpack(top.tune), run))]);
  else if (run.length)
    own.push(
      [0, within(queryLayer(top, passage, run))],
      [1, within(sourceLayer(top, unpack(report.source.tune), passage, run))],
    );
  const holders = stretch.holders.map((holder, i) => {
    const hit = works.find(({ tune }) => tune.work === holder.work)!;
    const alignment = hit.passages[holder.alignment]!;
    const { heard, kind } = alignment;
    const layer =
      heard || kind === "sound"
        ? undefined
        : within(sourceLayer(top, unpack(hit.tune), alignment, run));
    const sample = kind === "sound" ? sampleOf(hit.tune, alignment.source) : undefined;
    let take: Take | undefined = sample && inSeconds({ voices: [], samples: [sample] });
    if (layer) take = alone(layer, own[0]![1]);
    else if (heard) take = takesOf({ query: top, hit, passage: alignment }, heard).b;
    return { ...holder, song: FIRST_HOLDER + i, hit, alignment, layer, take };
  });
  const beneath = holders.flatMap(({ song, layer }): typeof own =>
    layer ? [[song, { ...layer, unlinked: true }]] : [],
  );
  const musicKey = searchedWith === "query" ? passage.key : own[0] && keyAround(own[0][1]);
  return { top, run, own, holders, rolled: beneath.length ? [...own, ...beneath] : [], musicKey };
}

function Holders(props: Props) {
  const { stretch, art } = props;
  const laid = useMemo(() => laidOut(props), [stretch]);
  const { top, run, own, holders, rolled, musicKey } = laid;
  const player = usePlayer(laid);
  const searched = art.searchedWith === "query" ? "A" : "B";
  const isCut = run.length > 0 && run.at(-1)!.number < stretch[art.searchedWith].toBar!;
  if (!holders.length) return <p class="quiet">It was found in no other work searched.</p>;
  return (
    <>
      <div class="controls">
        {own.map(([song, layer]) => (
          <PlayButton
            key={song}
            player={player}
            name={letterOf(song)}
            take={alone(layer, own[0]![1])}
          />
        ))}
      </div>
      <ul class="holders">
        {holders.map((holder) => {
          const { song, hit, alignment, take } = holder;
          const { heard } = alignment;
          const facts = [bars(holder), heldText(holder, stretch), versionText(hit)];
          const names = [searched, letterOf(song)];
          const [sound, other] = heard?.along === "query" ? names : names.toReversed();
          const { from, to } = alignment[heard?.along ?? "query"];
          return (
            <li key={holder.work}>
              {take && <PlayButton player={player} name={letterOf(song)} take={take} />}
              <b>{holder.year ?? "Undated"}</b>
              <SongName song={song} named={hit.tune} after={facts.filter(Boolean).join(", ")} />
              {heard && (
                <div class="heard">
                  <HeardRoll
                    recording={(heard.along === "query" ? top : hit).tune.recording!}
                    heard={heard}
                    from={Math.max(from - MARGIN, 0)}
                    to={Math.min(to, from + MOST_SOUND.passage) + MARGIN}
                    musicKey={estimateKey(heard.notes.map(({ own }) => own))}
                    playing={player.now?.name === letterOf(song) ? player.now : undefined}
                  />
                  <p class="quiet">
                    The line is the pitch heard in {sound}, and the blocks are the notes of {other}.
                  </p>
                </div>
              )}
            </li>
          );
        })}
      </ul>
      {rolled.length > 0 && (
        <Rolls
          layers={rolled.map(([, layer]) => layer)}
          songs={rolled.map(([song]) => song)}
          musicKey={musicKey}
          playing={player.now}
        />
      )}
      <p class="quiet">
        {rolled.length > 0 &&
          `All are in ${searched}’s key and time, and marked against ${searched}.`}
        {isCut && ` The first ${BARS_AT_ONCE} bars are drawn.`}
        {stretch.total > holders.length &&
          ` ${count(holders.length)} of ${plural(stretch.total, "work")} are shown; the JSON and the CSV list them all.`}
      </p>
    </>
  );
}

function tally({ total, isCommon, holders: [first] }: ShownStretch) {
  return (
    <span class="gloss">
      <b>{total ? `${isCommon ? "At least " : ""}${plural(total, "work")}` : "No other work"}</b>{" "}
      {first && <small>{first.year ? `from ${first.year}` : "undated"}</small>}
    </span>
  );
}

export function PriorArtView({ report, art }: Omit<Props, "stretch">) {
  if (!art.works.length) return null;
  return (
    <section class="prior-art">
      <h3>Prior art</h3>
      <p class="quiet" hidden={!art.stretches.some(({ notes }) => notes)}>
        The shared notes are those that agree in pitch in A and B. A work is listed where it has
        four in five of them, in their rhythm, or a part of a passage that chance does not explain.
      </p>
      <ol class="rows" aria-label="Shared passages and their phrases">
        {art.stretches.map((stretch, i) => (
          <Row
            key={i}
            kind={stretch.isPhrase ? "copy phrase" : "copy"}
            rank={stretch.passage + 1}
            startsOpen={stretch.addsHolders && stretch.passage === art.stretches[0]!.passage}
            isPrinted={stretch.addsHolders}
            cells={
              <>
                <span>
                  {stretchName(stretch)} <span class="quiet">and {bars(stretch.source)} of B</span>
                </span>
                {tally(stretch)}
              </>
            }
          >
            <Holders report={report} art={art} stretch={stretch} />
          </Row>
        ))}
      </ol>
    </section>
  );
}
