// Groups of versions of one song, each with the one to keep.
import { useState } from "preact/hooks";
import type { DedupeReport, ShownVersion } from "../../src/report/html/model.ts";
import { count, plural } from "../../src/report/text.ts";
import { clock } from "../../src/report/words.ts";
import { plainLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { barsOf, unpack } from "../music/tune.ts";
import { usePlayer } from "../parts/hooks.ts";
import { isNamed, PlayButton, Search, SongName } from "../parts/small.tsx";

function Versions({ group }: { group: readonly ShownVersion[] }) {
  const player = usePlayer(group);
  return (
    <ol class="holders">
      {group.map(({ opening, bars, parts, notes, label, isSpare }, i) => {
        const tune = unpack(opening);
        return (
          <li key={tune.work}>
            <span class={isSpare ? "level chance" : "level keep"}>{label}</span>
            {!opening.recording && (
              <PlayButton
                player={player}
                name={`${i + 1}`}
                take={alone(plainLayer(tune, barsOf(tune)))}
              />
            )}
            <SongName named={tune} />
            <span class="quiet">
              {opening.recording
                ? `A recording, ${clock(opening.recording.seconds)}`
                : `${plural(bars, "bar")}, ${plural(parts, "part")}, ${plural(notes, "note")}`}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

export function DedupeView({ report: { finding, guide, groups } }: { report: DedupeReport }) {
  const [text, setText] = useState("");
  const shown = [...groups.entries()].filter(([, group]) =>
    group.some(({ opening }) => isNamed(opening, text)),
  );
  return (
    <>
      <h2 class="finding">{finding}</h2>
      <div hidden={!groups.length}>
        <p class="verdict">
          {guide}
          {groups.some(([first]) => !first!.opening.recording) &&
            " Play one to hear how its melody begins."}{" "}
          Nothing has been deleted.
        </p>
        <div class="controls">
          <Search label="Find" value={text} onChange={setText} />
        </div>
        <p class={shown.length < groups.length ? "quiet filtered" : "quiet"} role="status">
          {count(shown.length)} of {plural(groups.length, "group")} listed
          {text && `, for the filter “${text}”`}.
        </p>
        <ol class="rows" aria-label="Groups">
          {shown.map(([i, group]) => (
            <li key={i} class="versions">
              <h3>
                {i + 1}. <bdi>{group[0]!.opening.name}</bdi>{" "}
                <small>{plural(group.length, "version")}</small>
              </h3>
              <Versions group={group} />
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}
