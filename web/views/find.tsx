// The songs that have a figure, the earliest first.
import { useMemo, useState } from "preact/hooks";
import { estimateKey } from "../../src/music/key.ts";
import type { FindReport, PackedTune } from "../../src/report/html/model.ts";
import { count, plural } from "../../src/report/text.ts";
import { bars, clock, figurePlace, shift } from "../../src/report/words.ts";
import { plainLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { barsOf, startsIn, unpack } from "../music/tune.ts";
import { usePlayer } from "../parts/hooks.ts";
import { Rolls } from "../parts/rolls.tsx";
import { Row } from "../parts/row.tsx";
import { isNamed, PlayButton, Search, SongName } from "../parts/small.tsx";
import { Staff } from "../parts/staff.tsx";

/** Some bars, with the notes outside a span greyed. Chords are drawn as a roll, and a line on a staff. */
function Figure(props: {
  clip: PackedTune;
  name: string;
  span?: { from: number; to: number };
  chords?: boolean;
}) {
  const { clip, name, span, chords } = props;
  const { layers, musicKey } = useMemo(() => {
    const tune = unpack(clip);
    const whole = plainLayer(tune, barsOf(tune));
    const isIn = (mark: { time: number }) =>
      chords || !span || startsIn(mark, { from: span.from, to: span.to + 0.1 });
    const marks = whole.marks.map((mark) =>
      isIn(mark) ? mark : { ...mark, kind: "outside" as const },
    );
    return { layers: [{ ...whole, marks }], musicKey: estimateKey(marks) };
  }, [clip]);
  const player = usePlayer(clip);
  if (!layers[0]!.marks.length) return null;
  return (
    <>
      <div class="controls">
        <PlayButton player={player} name={name} take={alone(layers[0]!)} />
      </div>
      {chords ? (
        <Rolls layers={layers} playing={player.now} />
      ) : (
        <Staff layers={layers} musicKey={musicKey} caption={`The notes of ${name}`} />
      )}
    </>
  );
}

const OPEN_AT_FIRST = 3;

export function FindView({ report }: { report: FindReport }) {
  const { finding, reading, pattern, chords, hits, songs } = report;
  const [text, setText] = useState("");
  const shown = hits.filter(({ clip, named }) =>
    [clip, ...named].some((each) => isNamed(each, text)),
  );
  return (
    <>
      <h2 class="finding">{finding}</h2>
      {reading && <p class="quiet">{reading}</p>}
      {pattern ? (
        <Figure clip={pattern} name="the pattern" />
      ) : (
        <p class="verdict">{chords!.join(" ")}</p>
      )}
      <div hidden={!hits.length}>
        <div class="controls">
          <Search label="Find" value={text} onChange={setText} />
        </div>
        <p class={shown.length < hits.length ? "quiet filtered" : "quiet"} role="status">
          {count(shown.length)} of {plural(songs, "song")} listed
          {text && `, for the filter “${text}”`}: the earliest first, and the undated last.
          {songs > hits.length &&
            ` This page holds the first ${count(hits.length)}; the CSV has all.`}
        </p>
        <ol class="rows" aria-label="Songs">
          {shown.map((hit) => {
            const cells = (
              <>
                <SongName
                  named={hit.clip}
                  after={`${bars(hit)} (${clock(hit.fromSeconds)}), ${figurePlace(hit)}`}
                />
                <span class="gloss">
                  <b>{hit.clip.year ?? "Undated"}</b>{" "}
                  <small>{hit.times > 1 ? plural(hit.times, "time") : "once"}</small>
                </span>
              </>
            );
            return (
              <Row
                key={hit.work}
                kind="copy"
                rank={hit.song}
                cells={cells}
                startsOpen={hit.song <= OPEN_AT_FIRST}
              >
                <p class="quiet">
                  It has the figure {shift({ semitones: -hit.semitones })}.
                  {hit.versions > 0 &&
                    ` So ${hit.versions > 1 ? "do" : "does"} ${plural(hit.versions, "other version")} of the song, in some key: ${hit.named.map(({ name }) => name).join(", ")}${hit.versions > hit.named.length ? " …" : "."}`}
                </p>
                <Figure clip={hit.clip} name={`song ${hit.song}`} span={hit} chords={!!chords} />
              </Row>
            );
          })}
        </ol>
      </div>
    </>
  );
}
