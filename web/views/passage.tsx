// One shared passage: to see, to hear, to read, and how common it is.

import { useMemo, useState } from "preact/hooks";
import { keyName } from "../../src/music/key.ts";
import { formText, identityText } from "../../src/report/beside.ts";
import { agreement, bars, capital, place, recurrence, shift } from "../../src/report/words.ts";
import { keyAround, type Layer, queryLayer, runsOf, sourceLayer } from "../music/layers.ts";
import { writtenStretch } from "../music/staves.ts";
import { alone, together } from "../music/takes.ts";
import { type Bar, barsOf, unpack } from "../music/tune.ts";
import { usePlayer, usePrinting } from "../parts/hooks.ts";
import { Legend, Rolls } from "../parts/rolls.tsx";
import { Check, Choice, PlayButton } from "../parts/small.tsx";
import { Staff, saveNotation } from "../parts/staff.tsx";
import { Commonness } from "./commonness.tsx";
import { Harmony } from "./harmony.tsx";
import type { PassageProps } from "./passage-props.ts";

export const BARS_AT_ONCE = 24;
/** A longer passage is printed whole only on request. */
const RUNS_PRINTED = 2;
const DEGREES_LEGEND =
  "Figures are scale degrees: 5 is equal in both, ≈5 differs in rhythm, ≠5 in pitch, and (5) is unmatched.";

const partName = ({ part }: { part: string }) => (/^\d+$/.test(part) ? `no. ${part}` : `“${part}”`);

const rangeOf = (run: readonly Bar[]) =>
  bars({ fromBar: run[0]!.number, toBar: run.at(-1)!.number });

function Excerpt(props: PassageProps & { run: readonly Bar[]; last: boolean }) {
  const { query, hit, passage, run } = props;
  const [moved, setMoved] = useState(true);
  const { layers, musicKey } = useMemo(() => {
    const both = [
      queryLayer(query, passage, run),
      sourceLayer(query, unpack(hit.tune), passage, run),
    ];
    // A passage that is shown in parts may change key between them.
    const isWhole = passage.query.toBar! - passage.query.fromBar! < BARS_AT_ONCE;
    return {
      layers: both,
      musicKey: isWhole ? passage.key : keyAround(both[0]!, passage.query.line),
    };
  }, [query, hit, passage, run]);
  const [a, b] = layers as [Layer, Layer];
  const player = usePlayer(layers);
  const change = { semitones: b.semitones, stretch: writtenStretch(b) };
  const caption = `Both in ${keyName(musicKey)}, as estimated from A.${
    change.semitones || change.stretch !== 1 ? ` B is written ${shift(change)}.` : ""
  }`;
  const staff = {
    layers: useMemo(() => layers.filter(({ bars }) => bars.length), [layers]),
    musicKey,
    caption,
  };
  const heading = [
    ...staff.layers.map(({ tune, bars }, i) => `${"AB"[i]}: ${tune.name}, ${rangeOf(bars)}`),
    caption,
    DEGREES_LEGEND,
  ];
  const present = (test: (mark: Layer["marks"][number]) => unknown) =>
    layers.some(({ marks }) => marks.some(test));
  return (
    <>
      <div class="controls">
        <PlayButton player={player} name="A" take={alone(a)} />
        <PlayButton player={player} name="B" take={alone(b, moved ? a : undefined)} />
        <PlayButton player={player} name="both" take={together(a, b)} primary />
        <Check checked={moved} onChange={setMoved}>
          Put B in A’s key and tempo
        </Check>
      </div>
      <Rolls layers={layers} musicKey={musicKey} ownNames={!moved} playing={player.now} />
      <Legend
        entries={[
          [{ kind: "equal" }, "Equal"],
          [{ kind: "retimed" }, "Same pitch, other rhythm"],
          [{ kind: "repitched" }, "Other pitch"],
          [{ kind: "unmatched" }, "Unmatched"],
          ...(present((mark) => mark.kind === "outside")
            ? [[{ kind: "outside" }, "Outside the passage"] as const]
            : []),
          ...(present((mark) => mark.ignored)
            ? [[{ kind: "equal", ignored: true }, "Ignored: free to use"] as const]
            : []),
          ...(present((mark) => mark.telling)
            ? [[{ telling: true }, "Weighs most in the finding"] as const]
            : []),
        ]}
      />
      <div class="heading-row">
        <h4>In notation</h4>
        <button type="button" onClick={() => saveNotation(staff, heading)}>
          Save as SVG
        </button>
      </div>
      <p class="quiet">
        {caption} Notes in colour have the same pitch. {DEGREES_LEGEND} Rhythms are rounded to
        written values.
      </p>
      <Staff {...staff} />
      <Harmony {...props} musicKey={musicKey} />
      {props.last && <Commonness {...props} layer={a} musicKey={musicKey} />}
    </>
  );
}

export function PassageView(props: PassageProps & { number: number }) {
  const { query, passage, number } = props;
  const runs = useMemo(
    () =>
      runsOf(
        barsOf(unpack(query.tune), passage.query.fromBar!, passage.query.toBar!),
        BARS_AT_ONCE,
      ),
    [query, passage],
  );
  const [wanted, setWanted] = useState(0);
  const page = Math.min(wanted, runs.length - 1);
  const printing = usePrinting();
  const whole = props.whole || (printing && runs.length <= RUNS_PRINTED);
  const shown = whole ? runs : [runs[page]!];
  const facts = [
    `A has it ${shift(passage)}.`,
    `The parts are ${partName(passage.query)} of A and ${partName(passage.source)} of B.`,
    agreement(passage),
    ...identityText(passage.identity),
    ...formText(passage),
    ...recurrence(passage),
    ...(passage.ignored ? ["It is material that is free to use, and was not counted."] : []),
  ];
  return (
    <section class="passage">
      <h3>
        Passage {number}: {place(passage.query, "A")} and {place(passage.source, "B")}
      </h3>
      <p>{facts.join(" ")}</p>
      {runs.length > 1 && !whole && (
        <p class="printed quiet">Only {rangeOf(runs[page]!)} of A are shown.</p>
      )}
      {runs.length > 1 && !whole && (
        <Choice
          label="Showing"
          value={page}
          options={runs.map((run, i) => [i, `${capital(rangeOf(run))} of A`])}
          onChange={setWanted}
        />
      )}
      {shown.map((run, i) => (
        <Excerpt key={i} {...props} run={run} last={i === shown.length - 1} />
      ))}
    </section>
  );
}
