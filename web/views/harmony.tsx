// Two songs' chords, one above the other, as symbols and as Roman numerals; and the words that they share.
import { chordAt, chordsAgree } from "../../src/match/beside/progressions.ts";
import { keyOfChords, romanNumeral } from "../../src/music/harmony/symbols.ts";
import { type Key, keyName, transposed } from "../../src/music/key.ts";
import {
  harmonyText,
  hasChordsToShow,
  moment,
  NEVER_RAISES,
  runBars,
} from "../../src/report/beside.ts";
import type {
  Holders,
  ShownHit,
  ShownPassage,
  ShownProgression,
} from "../../src/report/html/model.ts";
import { count, plural } from "../../src/report/text.ts";
import { shift } from "../../src/report/words.ts";
import { sourceTimes } from "../music/layers.ts";
import { type Bar, extent, startsIn, unpack } from "../music/tune.ts";
import type { PassageProps } from "./passage-props.ts";

interface Column {
  readonly bar?: number;
  readonly ours: string;
  readonly theirs: string;
}

const signed = (symbol: string) => symbol.replaceAll("#", "♯").replace(/(?<=[A-G(\d]|m)b/g, "♭");

function Chords({
  columns,
  musicKey,
  semitones,
}: {
  columns: readonly Column[];
  musicKey: Key;
  semitones: number;
}) {
  const theirKey = transposed(musicKey, -semitones);
  return (
    <ol class="chords" aria-label="Chords">
      {columns.map(({ bar, ours, theirs }, i) => {
        const agree = chordsAgree(ours, theirs, semitones);
        return (
          <li key={i} class={agree ? "agree" : ""}>
            <small>
              {bar !== undefined && bar !== columns[i - 1]?.bar ? `bar ${bar}` : "\u00a0"}
            </small>
            <span class="song-a">
              <b>{signed(ours) || "–"}</b> {romanNumeral(ours, musicKey)}
            </span>
            <span class="sign">{agree === undefined ? "\u00a0" : agree ? "=" : "≠"}</span>
            <span class="song-b">
              <b>{signed(theirs) || "–"}</b> {romanNumeral(theirs, theirKey)}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

function holdersText(holders: Holders | undefined): string {
  if (!holders) return "";
  const { chords, songs, of, isSample } = holders;
  const among = `${isSample ? "a sample of " : "the "}${plural(of, "work")} searched that ${of === 1 ? "has" : "have"} chords`;
  return `${songs ? count(songs) : "None"} of ${among} ${songs > 1 ? "have" : "has"} ${chords.map(signed).join(" ")} in some key.`;
}

/** Changes that are closer than this, in quarters, are one. */
const TOGETHER = 0.6;

function columnsOf(
  passage: ShownPassage,
  run: readonly Bar[],
  moved: (time: number) => number,
): Column[] {
  const { query } = passage;
  const theirs = passage.source.chords.map(({ time, symbol }) => ({ time: moved(time), symbol }));
  const shown = {
    from: Math.max(extent(run).from, query.from),
    to: Math.min(extent(run).to, query.to),
  };
  return [
    shown.from,
    ...[...query.chords, ...theirs]
      .map(({ time }) => time)
      .filter((time) => startsIn({ time }, shown)),
  ]
    .sort((a, b) => a - b)
    .filter((time, i, all) => (all[i + 1] ?? Infinity) - time > TOGETHER)
    .map((time) => ({
      bar: run.findLast(({ from }) => from <= time + TOGETHER / 2)?.number,
      ours: chordAt(query.chords, time),
      theirs: chordAt(theirs, time),
    }))
    .filter(
      ({ ours, theirs }, i, all) => ours !== all[i - 1]?.ours || theirs !== all[i - 1]?.theirs,
    );
}

export function Harmony({
  query,
  hit,
  passage,
  run,
  musicKey,
}: PassageProps & { run: readonly Bar[]; musicKey: Key }) {
  if (!hasChordsToShow(passage)) return null;
  const { semitones } = passage;
  return (
    <section class="together">
      <h4>The chords beneath</h4>
      <p class="quiet">
        A’s are above and B’s below, in {keyName(musicKey)} and{" "}
        {keyName(transposed(musicKey, -semitones))}. {harmonyText(passage).join(" ")}{" "}
        {holdersText(passage.holders)}
      </p>
      <Chords
        columns={columnsOf(passage, run, sourceTimes(query, unpack(hit.tune), passage))}
        musicKey={musicKey}
        semitones={semitones}
      />
    </section>
  );
}

export function Progressions({
  progressions = [],
}: {
  progressions?: readonly ShownProgression[];
}) {
  if (!progressions.length) return null;
  return (
    <section>
      <h3>Chords in common</h3>
      {progressions.map(({ query, source, semitones, holders }) => (
        <section key={query.from.time} class="together">
          <p>
            {plural(query.chords.length, "chord")} in a row: {runBars(query)} of A and{" "}
            {runBars(source)} of B. A has them {shift({ semitones })}.{" "}
            {(query.chordsEstimated || source.chordsEstimated) &&
              "One song’s are estimated from its notes."}{" "}
            {holdersText(holders)}
          </p>
          <Chords
            columns={query.chords.map(({ symbol }, i) => ({
              ours: symbol,
              theirs: source.chords[i]!.symbol,
            }))}
            musicKey={keyOfChords(query.chords.map(({ symbol }) => symbol))}
            semitones={semitones}
          />
        </section>
      ))}
      <p class="quiet">{NEVER_RAISES}</p>
    </section>
  );
}

export function SharedWords({ hit: { words } }: { hit: ShownHit }) {
  if (!words.length) return null;
  return (
    <section>
      <h3>Words in common</h3>
      <table>
        <thead>
          <tr>
            <th scope="col">Phrase</th>
            <th scope="col">First in A</th>
            <th scope="col">First in B</th>
          </tr>
        </thead>
        <tbody>
          {words.map(({ text, query, source }) => (
            <tr key={text}>
              <th scope="row">
                <bdi>{text}</bdi>
              </th>
              <td>{moment(query)}</td>
              <td>{moment(source)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="quiet">{NEVER_RAISES}</p>
    </section>
  );
}
