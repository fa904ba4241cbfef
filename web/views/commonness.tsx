// How common a passage is, with the other works that have it aligned beneath.
import { useMemo } from "preact/hooks";
import { hasMostOf } from "../../src/match/beside/overlap.ts";
import type { Key } from "../../src/music/key.ts";
import type { ShownHit, ShownPassage } from "../../src/report/html/model.ts";
import { commonness } from "../../src/report/prior-art.ts";
import { bars, oneIn } from "../../src/report/words.ts";
import { type Layer, sourceLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { unpack } from "../music/tune.ts";
import { usePlayer } from "../parts/hooks.ts";
import { Rolls } from "../parts/rolls.tsx";
import { letterOf, PlayButton, SongName } from "../parts/small.tsx";
import type { PassageProps } from "./passage-props.ts";

const MOST_SHOWN = 4;

function sharing({ query: ours }: ShownPassage, hit: ShownHit): ShownPassage | undefined {
  return hit.passages.find(
    ({ query: theirs }) => ours.line === theirs.line && hasMostOf(theirs, ours),
  );
}

export function Commonness(props: PassageProps & { layer: Layer; musicKey: Key }) {
  const { query, hit, passage, others, layer, musicKey } = props;
  const { shown, layers } = useMemo(() => {
    const holders = (passage.alsoIn ?? []).flatMap(({ work }) => {
      const other = others?.hits.find(({ tune }) => tune.work === work && !tune.recording);
      const found = other && sharing(passage, other);
      return found ? [{ tune: other.tune, found }] : [];
    });
    const shown = holders.slice(0, MOST_SHOWN).map(({ tune, found }) => {
      return { tune, found, beneath: sourceLayer(query, unpack(tune), found, layer.bars) };
    });
    // Lines to the query's notes would suit only the first of them.
    const unlinked = shown.map(({ beneath }) => ({ ...beneath, unlinked: true }));
    return { shown, layers: [layer, ...unlinked] };
  }, [query, hit, passage, others, layer]);
  const player = usePlayer(layers);

  // The leading passage's figure is the verdict's, which stands above it.
  const isLeading = passage === hit.passages.find(({ ignored }) => !ignored);
  const rarity =
    passage.chance > 0.5
      ? "Most pairs of unrelated songs share a passage as close as this."
      : `By chance, ${oneIn(passage.chance, !!passage.copiedNotes)} pairs of unrelated songs shares a passage as close as this.`;
  const facts = [...(passage.ignored || isLeading ? [] : [rarity]), ...commonness(passage)];
  if (!facts.length) return null;
  return (
    <>
      <h4>How common is it?</h4>
      <p>{facts.join(" ")}</p>
      {shown.length > 0 && (
        <>
          <ul class="holders">
            {shown.map(({ tune, found, beneath }, i) => (
              <li key={tune.work}>
                <PlayButton player={player} name={letterOf(i + 2)} take={alone(beneath, layer)} />
                <SongName song={i + 2} named={tune} />
                <span class="quiet">{bars(found.source)}</span>
              </li>
            ))}
          </ul>
          <Rolls
            layers={layers}
            songs={layers.map((_, i) => (i ? i + 1 : 0))}
            musicKey={musicKey}
            playing={player.now}
          />
        </>
      )}
    </>
  );
}
