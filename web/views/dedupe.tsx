// Groups of versions of one song, each with the one to keep.
import { useState } from "preact/hooks";
import type { DedupeReport, ShownVersion } from "../../src/report/html/model.ts";
import { count, plural } from "../../src/report/text.ts";
import { plainLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { barsOf, unpack } from "../music/tune.ts";
import { usePlayer } from "../parts/hooks.ts";
import { Row } from "../parts/row.tsx";
import { isNamed, PlayButton, Search, SongName } from "../parts/small.tsx";

function Versions({ group }: { group: readonly ShownVersion[] }) {
  const player = usePlayer(group);
  return (
    <ol class="holders">
      {group.map(({ opening, bars, parts, notes, label }, i) => {
        const tune = unpack(opening);
        return (
          <li key={tune.work}>
            <PlayButton
              player={player}
              name={`${i + 1}`}
              take={alone(plainLayer(tune, barsOf(tune)))}
            />
            <SongName named={tune} />
            <span class="quiet">
              {plural(bars, "bar")}, {plural(parts, "part")}, {plural(notes, "note")}
            </span>
            {label && <span class="level keep">{label}</span>}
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
          {guide} Open one to hear how each version’s melody begins. Nothing has been deleted.
        </p>
        <div class="controls">
          <Search label="Find" value={text} onChange={setText} />
          <span class="quiet" role="status">
            {count(shown.length)} of {plural(groups.length, "group")} listed
          </span>
        </div>
        <ol class="rows" aria-label="Groups">
          {shown.map(([i, group]) => {
            const cells = (
              <>
                <SongName named={group[0]!.opening} />
                <b class="gloss">{plural(group.length, "version")}</b>
              </>
            );
            return (
              <Row key={i} kind="copy" rank={i + 1} cells={cells} startsOpen={i < 3}>
                <Versions group={group} />
              </Row>
            );
          })}
        </ol>
      </div>
    </>
  );
}
