// A shared passage where one work or both are recordings: to see, and to hear.
import { useMemo } from "preact/hooks";
import { estimateKey } from "../../src/music/key.ts";
import { type HeardPassage, MOST_SOUND } from "../../src/report/html/heard.ts";
import { commonness } from "../../src/report/prior-art.ts";
import { agreement, clock, place, recurrence, shift } from "../../src/report/words.ts";
import { inSeconds, MARGIN, sampleOf } from "../music/clips.ts";
import { unpack } from "../music/tune.ts";
import { HeardRoll } from "../parts/heard-roll.tsx";
import { usePlayer } from "../parts/hooks.ts";
import { Legend } from "../parts/rolls.tsx";
import { colourOf, PlayButton } from "../parts/small.tsx";
import type { Sample } from "../sound.ts";
import type { PassageProps } from "./passage-props.ts";

export function takesOf(
  {
    query,
    hit,
    passage,
  }: Pick<PassageProps, "query" | "passage"> & { hit: Pick<PassageProps["hit"], "tune"> },
  heard: HeardPassage,
) {
  const tunes = { query: query.tune, source: hit.tune };
  const other = heard.along === "query" ? "source" : "query";
  const { from, to } = passage[heard.along];
  const samples = {
    query: sampleOf(tunes.query, passage.query),
    source: sampleOf(tunes.source, passage.source),
  };
  const end = Math.min(to, from + MOST_SOUND.passage);
  const notes = heard.notes.filter(({ time }) => time < end);
  const sample = samples[heard.along];
  const sound = (pan: number) =>
    sample
      ? { voices: [], samples: [{ ...sample, pan }] }
      : {
          voices: [
            {
              notes: unpack(tunes[heard.along]).lines[0]!.filter(
                ({ time }) => time > from - MARGIN && time < end,
              ),
              tone: "soft" as const,
              pan,
            },
          ],
        };
  const laid = notes.map(({ time, length, own }) => ({
    time,
    length,
    pitch: own.pitch + heard.semitones,
  }));
  const cursorAt = (time: number) => {
    const note = notes.findLast(({ own }) => own.time <= time) ?? notes[0]!;
    return note.time + Math.min(time - note.own.time, note.length);
  };
  const theirs = samples[other];
  const left = sound(-0.7);
  const alone = {
    [heard.along]: sound(0),
    [other]: theirs
      ? { voices: [], samples: [theirs], cursorAt }
      : {
          voices: [{ notes: notes.map(({ own }) => own), tone: "soft" as const, pan: 0 }],
          cursorAt,
        },
  };
  return {
    samples,
    a: inSeconds(alone.query!),
    b: inSeconds(alone.source!),
    both: inSeconds({
      ...left,
      voices: [...left.voices, { notes: laid, tone: "reedy", pan: 0.7 }],
    }),
  };
}

function heldText(song: string, sample?: Sample): string {
  if (!sample)
    return `This page holds none of ${song}’s sound here, so it plays the notes that were heard.`;
  const seconds = sample.channels[0]!.length / sample.rate;
  return `${song} plays from the recording, ${clock(sample.time)}–${clock(sample.time + seconds)}.`;
}

export function HeardPassageView(props: PassageProps & { number: number; heard: HeardPassage }) {
  const { query, hit, passage, number, whole, heard } = props;
  const takes = useMemo(() => takesOf(props, heard), [query, hit, passage]);
  const player = usePlayer(takes);
  const [sound, other] = heard.along === "query" ? [0, 1] : [1, 0];
  const recording = [query, hit][sound]!.tune.recording!;
  const { from, to } = passage[heard.along];
  const end = whole ? to : Math.min(to, from + MOST_SOUND.passage);
  const held = [
    query.tune.recording && heldText("A", takes.samples.query),
    hit.tune.recording && heldText("B", takes.samples.source),
    (takes.samples.query ?? takes.samples.source) &&
      "The page holds only the seconds of its passages, in mono; whoever gets it can hear them.",
  ];
  return (
    <section class="passage">
      <h3>
        Passage {number}: {place(passage.query, "A")} and {place(passage.source, "B")}
      </h3>
      <p>
        {[
          `A has it ${shift(passage)}.`,
          agreement(passage),
          ...recurrence(passage),
          ...commonness(passage),
        ].join(" ")}
      </p>
      <div class="controls">
        <PlayButton player={player} name="A" take={takes.a} />
        <PlayButton player={player} name="B" take={takes.b} />
        <PlayButton player={player} name="both" take={takes.both} primary />
      </div>
      <HeardRoll
        recording={recording}
        heard={heard}
        from={Math.max(from - MARGIN, 0)}
        to={end + MARGIN}
        musicKey={estimateKey(heard.notes.map(({ own }) => own))}
        playing={player.now}
      />
      <div class={colourOf(other)}>
        <Legend
          entries={[
            [{ kind: "equal" }, "Heard"],
            [{ kind: "retimed" }, "Heard, in another rhythm"],
            [{ kind: "repitched" }, "Another pitch is heard"],
          ]}
        />
      </div>
      <p class="quiet">
        The line is the pitch heard in {"AB"[sound]}
        {recording.texture === "mix" && ", and the shading all that sounds in it"}. The blocks are
        the notes of {"AB"[other]}, moved to its key and time.
        {end < to && ` The first ${MOST_SOUND.passage} seconds are shown.`}
      </p>
      <p class="quiet">{held.filter(Boolean).join(" ")}</p>
    </section>
  );
}
