// One song to check: a file or typed ABC, with its melody part and its bars.
import { useMemo } from "preact/hooks";
import type { BarRange } from "../../src/music/excerpt.ts";
import { estimateKey } from "../../src/music/key.ts";
import type { Preview } from "../../src/report/html/model.ts";
import { plural } from "../../src/report/text.ts";
import { plainLayer } from "../music/layers.ts";
import { soundingBars, unpack } from "../music/tune.ts";
import { Choice, colourOf, letterOf, SongName } from "../parts/small.tsx";
import { Staff } from "../parts/staff.tsx";
import { BarPicker } from "./bars.tsx";
import { type Call, useAnswer } from "./client.ts";
import { PickButton, Slot } from "./drop.tsx";
import { fromAbc, type Picked } from "./files.ts";

export interface SongInput {
  readonly picked: Picked;
  /** The text, if it was typed. */
  readonly abc?: string;
  /** Which of a tunebook's tunes. */
  readonly tune?: number;
  readonly part?: string;
  readonly bars?: BarRange;
}

interface Props {
  readonly song: number;
  readonly title: string;
  readonly input?: SongInput;
  /** Leave out the choice of part and bars. */
  readonly whole?: boolean;
  readonly onChange: (input?: SongInput) => void;
  readonly onFiles: (picked: Picked[]) => void;
}

const FIRST_BARS = "M:4/4\nL:1/4\nK:C\nE E F G | G F E D | C C D E | E3/2 D/2 D2 |";
const BARS_ENGRAVED = 8;
const typed = (abc: string): SongInput => ({ picked: fromAbc(abc), abc });

/** Typed bars as they were understood. */
function TypedStaff({ preview }: { preview: Preview }) {
  const notation = useMemo(() => {
    const tune = unpack(preview.tune);
    const layer = plainLayer(tune, soundingBars(tune).slice(0, BARS_ENGRAVED));
    return { layers: [layer], musicKey: estimateKey(layer.marks) };
  }, [preview]);
  return <Staff {...notation} caption="The typed bars in notation" />;
}

function Melody(props: Props & { input: SongInput; preview: Preview }) {
  const { song, input, preview, whole, onChange } = props;
  const { parts, tunes, reason, tuneful } = preview;
  const partText = ({ number, name, notes }: Preview["parts"][number]) =>
    `${number}. ${name || "Unnamed part"} (${plural(notes, "note")})`;
  const choosesPart = parts.length > 1 && !whole;
  return (
    <>
      {(tunes.length > 1 || choosesPart) && (
        <div class="controls">
          {tunes.length > 1 && (
            <Choice
              label="Tune"
              value={input.tune ?? tunes[0]!.number}
              options={tunes.map(({ number, title }) => [number, `${number}. ${title}`])}
              onChange={(tune) => onChange({ picked: input.picked, abc: input.abc, tune })}
            />
          )}
          {choosesPart && (
            <Choice
              label="Melody"
              value={input.part ?? ""}
              options={[
                ["", "As found by Reprise"],
                ...parts.map((part) => [`${part.number}`, partText(part)] as const),
              ]}
              onChange={(part) => onChange({ ...input, part: part || undefined })}
            />
          )}
        </div>
      )}
      {choosesPart && !input.part && (
        <p class={tuneful ? "quiet" : "notices"}>Why this melody: {reason}.</p>
      )}
      {input.abc !== undefined && <TypedStaff preview={preview} />}
      {!whole && !preview.tune.recording && (
        <BarPicker
          song={song}
          tune={unpack(preview.tune)}
          bars={input.bars}
          onChange={(bars) => onChange({ ...input, bars })}
        />
      )}
    </>
  );
}

export function SongSlot(props: Props) {
  const { song, title, input, onChange, onFiles } = props;
  const call = useMemo(
    (): Call | undefined =>
      input && {
        command: "preview",
        files: { source: [input.picked] },
        settings: { tune: input.tune, part: input.part },
      },
    [input?.picked, input?.tune, input?.part],
  );
  const { result: preview, error } = useAnswer<Preview>(call);
  return (
    <Slot
      title={title}
      chip={<span class={`chip ${colourOf(song)}`}>{letterOf(song)}</span>}
      onFiles={onFiles}
      onClear={input && (() => onChange(undefined))}
    >
      {!input && (
        <>
          <p class="quiet">Drop a MIDI file, a score or a recording here.</p>
          <div class="controls">
            <PickButton kind="file" onFiles={onFiles}>
              Choose a file
            </PickButton>
            <button type="button" onClick={() => onChange(typed(FIRST_BARS))}>
              Type a few bars
            </button>
          </div>
        </>
      )}
      {input?.abc !== undefined && (
        <label class="abc">
          <span class="quiet">
            ABC notation: C D E is low and c d e high; C2 is twice as long and C/2 half; ^F is
            sharp, _B flat, and z a rest.
          </span>
          <textarea
            rows={5}
            spellcheck={false}
            value={input.abc}
            onInput={(event) => onChange(typed(event.currentTarget.value))}
          />
        </label>
      )}
      {input && input.abc === undefined && (
        <p>{preview ? <SongName named={preview.tune} /> : <bdi>{input.picked.path}</bdi>}</p>
      )}
      {error && <p class="error">{error}</p>}
      {input && preview && <Melody {...props} input={input} preview={preview} />}
    </Slot>
  );
}
