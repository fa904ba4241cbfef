// A stretch of one recording that is heard in another: to see, and to hear.

import { useMemo } from "preact/hooks";
import { MOST_SOUND } from "../../src/report/html/heard.ts";
import { commonness } from "../../src/report/prior-art.ts";
import { changeText, peaksText } from "../../src/report/sound.ts";
import { place, recurrence, shift } from "../../src/report/words.ts";
import { clipAt, inSeconds, sampleOf } from "../music/clips.ts";
import { moved } from "../music/moved.ts";
import { type Take, usePlayer } from "../parts/hooks.ts";
import { PlayButton } from "../parts/small.tsx";
import { Spectra, stretchOf } from "../parts/spectra.tsx";
import type { Sample } from "../sound.ts";
import type { PassageProps } from "./passage-props.ts";

function takesOf({ query, hit, passage }: PassageProps): Record<string, Take> {
  const [a, b] = [sampleOf(query.tune, passage.query), sampleOf(hit.tune, passage.source)];
  const stretch = stretchOf(passage);
  const inQuery = (time: number) =>
    passage.query.fromSeconds + stretch * (time - passage.source.fromSeconds);
  const laid = b && { ...moved(b, passage.semitones, stretch), time: inQuery(b.time) };
  const take = (...samples: Sample[]) => inSeconds({ voices: [], samples });
  return {
    ...(a && { A: take(a) }),
    ...(b && { B: { ...take(b), cursorAt: inQuery } }),
    ...(laid && changeText(passage) && { "B at A’s pitch and speed": take(laid) }),
    ...(a && laid && { both: take({ ...a, pan: -1 }, { ...laid, pan: 1 }) }),
  };
}

export function SoundPassageView(props: PassageProps & { number: number }) {
  const { query, hit, passage, number } = props;
  const takes = useMemo(() => takesOf(props), [query, hit, passage]);
  const player = usePlayer(takes);
  const clips = [clipAt(query.tune, passage.query), clipAt(hit.tune, passage.source)];
  const lacking = ["A", "B"].filter((song) => !takes[song]);
  const seconds = passage.source.toSeconds - passage.source.fromSeconds;
  return (
    <section class="passage">
      <h3>
        Passage {number}: {place(passage.query, "A")} and {place(passage.source, "B")}
      </h3>
      <p>
        {[
          `A has it ${shift(passage)}.`,
          peaksText(passage),
          ...recurrence(passage),
          ...commonness(passage),
        ].join(" ")}
      </p>
      <div class="controls">
        {Object.entries(takes).map(([name, take]) => (
          <PlayButton
            key={name}
            player={player}
            name={name}
            take={take}
            primary={name === "both"}
          />
        ))}
      </div>
      <Spectra passage={passage} clips={clips} playing={player.now} />
      <p class="quiet">
        Above is A’s spectrum, and below is B’s, moved to A’s pitch and time. Each ring is a peak
        that both have.
        {seconds > MOST_SOUND.drawn && ` The first ${MOST_SOUND.drawn} seconds are drawn.`}
        {takes.both && " Played together, A is on the left and B on the right."}
      </p>
      <p class="quiet">
        {lacking.length > 0 && `This page holds no sound of ${lacking.join(" or ")} here. `}
        {lacking.length < 2 &&
          `The page holds up to ${MOST_SOUND.passage} seconds of each passage, in mono; whoever gets it can hear them.`}
      </p>
    </section>
  );
}
