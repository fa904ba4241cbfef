// A song's structure: the phrases of its melody that come back, and its bars that are alike.
import { useMemo, useState } from "preact/hooks";
import type { MotifsReport, ShownMotifs } from "../../src/report/html/model.ts";
import { clusterLetter, clusterOfBars } from "../../src/report/motifs.ts";
import { plural } from "../../src/report/text.ts";
import { bars, capital, shift } from "../../src/report/words.ts";
import { keyAround, type Layer, plainLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { barsOf, startsIn, type Tune, unpack } from "../music/tune.ts";
import { usePlayer, useWidth } from "../parts/hooks.ts";
import { Rolls } from "../parts/rolls.tsx";
import { Row } from "../parts/row.tsx";
import { Choice, PlayButton, SongName } from "../parts/small.tsx";
import { Staff } from "../parts/staff.tsx";
import { RULER, STRIP_HEIGHT, Strip, scaleOf } from "../parts/timeline.tsx";

type Phrase = ShownMotifs["phrases"][number];

const LANE = 20;
const TINTS = 8;
const BARS_SHOWN = 32;
const BARS_LISTED = 12;

const listed = (items: readonly (string | number)[]) =>
  `${items.slice(0, BARS_LISTED).join(", ")}${items.length > BARS_LISTED ? " and more" : ""}`;

function Structure({ tune, phrases }: { tune: Tune; phrases: readonly Phrase[] }) {
  const [ref, width] = useWidth();
  const x = scaleOf(tune, width);
  const lanes = phrases.slice(0, TINTS);
  const top = RULER + STRIP_HEIGHT + 4;
  return (
    <div ref={ref}>
      <svg
        class="timeline song-a"
        viewBox={`0 0 ${width} ${top + LANE * lanes.length}`}
        role="img"
        aria-label="The melody from start to end, and under it each place where a phrase is heard"
      >
        <g transform={`translate(0 ${RULER})`}>
          <Strip tune={tune} x={x} numbersAbove />
        </g>
        {lanes.flatMap(({ occurrences }, i) =>
          occurrences.map(({ from, to }) => (
            <g
              key={`${i} ${from}`}
              class={`statement tint-${i}`}
              transform={`translate(${x(from)} ${top + i * LANE})`}
            >
              <rect width={Math.max(x(to) - x(from) - 1, 2)} height={LANE - 3} rx={3} />
              {x(to) - x(from) > 9 && (
                <text x={(x(to) - x(from)) / 2} y={13}>
                  {i + 1}
                </text>
              )}
            </g>
          )),
        )}
      </svg>
    </div>
  );
}

function PhraseView({ tune, phrase: { occurrences } }: { tune: Tune; phrase: Phrase }) {
  const [chosen, choose] = useState(0);
  const span = occurrences[chosen] ?? occurrences[0]!;
  const { layers, musicKey } = useMemo(() => {
    const { fromBar, toBar } = span;
    const whole = plainLayer(
      tune,
      barsOf(tune, fromBar, Math.min(toBar, fromBar + BARS_SHOWN - 1)),
    );
    const marks: Layer["marks"] = whole.marks.map((mark) =>
      startsIn(mark, span) ? mark : { ...mark, kind: "outside" },
    );
    return { layers: [{ ...whole, marks }], musicKey: keyAround(whole) };
  }, [tune, span]);
  const player = usePlayer(layers);
  return (
    <>
      <div class="controls">
        <PlayButton player={player} name="phrase" take={alone(layers[0]!)} primary />
        <Choice
          label="As in"
          value={chosen}
          options={occurrences.map((each, i) => [
            i,
            `${capital(bars(each))}${each.semitones ? `, ${shift(each)}` : ""}`,
          ])}
          onChange={choose}
        />
      </div>
      <Rolls layers={layers} musicKey={musicKey} playing={player.now} />
      <Staff layers={layers} musicKey={musicKey} caption="The phrase in notation" />
    </>
  );
}

function LikeBars({ song }: { song: ShownMotifs }) {
  const { clusters, repeats } = song;
  const player = usePlayer(song);
  const groupOf = clusterOfBars(clusters);
  return (
    <section>
      <h3>Bars that are alike, with all parts together</h3>
      <p class="quiet">
        Each box is a bar with notes: its number, and how many times it is played if more than once.
        Like bars share a letter.
      </p>
      <ol class="bar-map">
        {song.bars.map((bar, i) => {
          const group = groupOf.get(bar);
          return (
            <li key={bar} class={group === undefined ? "" : `tint-${group % TINTS}`}>
              <span>{bar}</span>
              {group !== undefined && <b>{clusterLetter(group)}</b>}
              {repeats[i]! > 1 && ` ×${repeats[i]}`}
            </li>
          );
        })}
      </ol>
      <ul class="holders like-bars">
        {clusters.map((cluster, i) => {
          const clip = unpack(cluster.clip);
          return (
            <li key={i}>
              <PlayButton
                player={player}
                name={clusterLetter(i)}
                take={alone(plainLayer(clip, barsOf(clip)))}
              />
              <b class="printed">{clusterLetter(i)}</b>
              <span>Bars {listed(cluster.bars)}</span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function SongStructure({ song }: { song: ShownMotifs }) {
  const tune = unpack(song.tune);
  return (
    <>
      <div class="overview">
        <SongName named={tune} />
        <Structure tune={tune} phrases={song.phrases} />
      </div>
      <p class="quiet">{song.melody}</p>
      <h3>Recurring phrases of the melody</h3>
      <p class="quiet">
        {song.phrases.length
          ? "The most salient first, numbered as above. A phrase may come back in another key, or slightly varied."
          : "There are none."}
      </p>
      <ol class="rows">
        {song.phrases.map((phrase, i) => {
          const { notes, occurrences } = phrase;
          const cells = (
            <>
              <span>Begins in bars {listed(occurrences.map(({ fromBar }) => fromBar))}</span>
              <span class="gloss">
                <b>{occurrences.length} times</b> <small>{plural(notes, "note")}</small>
              </span>
            </>
          );
          return (
            <Row key={i} kind="copy" rank={i + 1} cells={cells} startsOpen={i === 0}>
              <PhraseView tune={tune} phrase={phrase} />
            </Row>
          );
        })}
      </ol>
      <LikeBars song={song} />
    </>
  );
}

export function MotifsView({ report: { finding, songs } }: { report: MotifsReport }) {
  const [wanted, choose] = useState(0);
  const chosen = wanted < songs.length ? wanted : 0;
  return (
    <>
      <h2 class="finding">{finding}</h2>
      {songs.length > 1 && (
        <div class="controls">
          <Choice
            label="Song"
            value={chosen}
            options={songs.map(({ tune }, i) => [i, tune.work])}
            onChange={choose}
          />
        </div>
      )}
      <SongStructure key={chosen} song={songs[chosen]!} />
    </>
  );
}
