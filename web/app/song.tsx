// One song to check: a file, typed ABC or a recording, with its melody part and its stretch.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../src/report/text.ts";
import { unpack } from "../music/tune.ts";
import { Choice, colourOf, download, letterOf, SongName } from "../parts/small.tsx";
import type { Answer } from "./answer.ts";
import { Refused } from "./client.ts";
import { type Given, oneFile } from "./files.ts";
import { put } from "./placing.ts";
import type { Reading } from "./reading.ts";
import { Recorder } from "./recorder.tsx";
import { edit, recordingInto, step } from "./sheet.ts";
import { PickButton, Remarks, Skips, Slot, type SlotProps } from "./slot.tsx";
import { StretchPicker } from "./stretch.tsx";
import { AbcEditor, FIRST_BARS, TypedStaff, typed } from "./typed.tsx";
import { inPageWords } from "./wording.ts";

interface Props extends SlotProps {
  readonly song: number;
  readonly reading: Answer<Reading>;
  /** The task takes a whole written song: no stretch and no recording. */
  readonly whole: boolean;
  readonly recording: boolean;
  readonly hasMicrophone: boolean;
  /** Stands in for the invitation to type or record, while the box is empty. */
  readonly children?: ComponentChildren;
}

interface MelodyProps extends Pick<Props, "song" | "whole"> {
  readonly given: Given;
  readonly read: Reading;
  readonly onChange: (given: Given) => void;
}

function Melody({ song, whole, given, read, onChange }: MelodyProps) {
  const { parts, tunes, reason, tuneful, repairs } = read;
  const partText = ({ number, name, notes }: Reading["parts"][number]) =>
    `${number}. ${name || "Unnamed part"} (${plural(notes, "note")})`;
  const choosesPart = parts.length > 1;
  return (
    <>
      {(tunes.length > 1 || choosesPart) && (
        <div class="controls">
          {tunes.length > 1 && (
            <Choice
              label="Tune"
              value={given.tune ?? read.number!}
              options={tunes.map(({ number, title }) => [number, `${number}. ${title}`])}
              onChange={(tune) => onChange({ ...given, tune, part: undefined, stretch: undefined })}
            />
          )}
          {choosesPart && (
            <Choice
              label="Melody"
              value={given.part ?? ""}
              options={[
                ["", "As found by Reprise"],
                ...parts.map((part) => [`${part.number}`, partText(part)] as const),
              ]}
              onChange={(part) => onChange({ ...given, part: part || undefined })}
            />
          )}
        </div>
      )}
      {((choosesPart && !given.part) || read.tune.recording) && (
        <p class={tuneful ? "quiet" : "notices"}>Why this melody: {reason}.</p>
      )}
      {given.abc === undefined ? (
        <Remarks summary={`Read with ${plural(repairs.length, "repair")}`} lines={repairs} />
      ) : (
        <TypedStaff packed={read.tune} />
      )}
      {!whole && (
        <StretchPicker
          song={song}
          tune={unpack(read.tune)}
          file={read.files[0]!.file}
          stretch={given.stretch}
          onChange={(stretch) => onChange({ ...given, stretch })}
        />
      )}
    </>
  );
}

function Filled(props: Props & { given: Given }) {
  const { box, given, reading } = props;
  const onChange = (next: Given) => props.onChange(edit({ [box.field]: next }));
  const read = reading.state === "done" ? reading.result : undefined;
  const { path } = given.files[0]!;
  // While the same song is read again, as after a keystroke, its controls stay where they are.
  const isAgain = reading.state === "working" && reading.latest?.result.files[0]?.path === path;
  const shown = read ?? (isAgain ? reading.latest!.result : undefined);
  return (
    <>
      {given.abc === undefined ? (
        <p>{shown ? <SongName named={shown.tune} /> : <bdi>{path}</bdi>}</p>
      ) : (
        <AbcEditor
          abc={given.abc}
          repairs={read?.repairs ?? []}
          onChange={(text) => onChange({ ...given, ...text })}
        />
      )}
      {reading.state === "working" && !shown && <p class="quiet">Reading…</p>}
      {reading.state === "failed" && (
        <div class="controls">
          <span class="error" role="alert">
            {inPageWords(reading.error.message)}
          </span>
          {!(reading.error instanceof Refused) && (
            <button type="button" onClick={reading.retry}>
              Try again
            </button>
          )}
          {(given.tune ?? given.part) !== undefined && (
            <button
              type="button"
              onClick={() => onChange({ ...given, tune: undefined, part: undefined })}
            >
              Let Reprise choose the melody
            </button>
          )}
        </div>
      )}
      <Skips skipped={reading.skipped} />
      {shown && (
        <div class={read ? "" : "dimmed"}>
          <Melody
            song={props.song}
            whole={props.whole}
            given={given}
            read={shown}
            onChange={onChange}
          />
        </div>
      )}
    </>
  );
}

export function SongSlot(props: Props) {
  const { box, song, given, whole, recording, children, onChange, onFiles } = props;
  const [fault, setFault] = useState<{ message: string; given?: Given }>();
  const record = () => {
    setFault(undefined);
    onChange(recordingInto(box.field, true));
  };
  const recorded = (outcome?: File | Error) => {
    onChange(recordingInto(box.field, false));
    if (outcome instanceof File) onChange(put({ ...oneFile(outcome), recorded: true }, box));
    else if (outcome) setFault({ message: outcome.message, given });
  };
  const chip = <span class={`chip ${colourOf(song)}`}>{letterOf(song)}</span>;
  if (recording) {
    return (
      <Slot {...props} given={undefined} offers={[]} chip={chip}>
        <Recorder hasMicrophone={props.hasMicrophone} onEnd={recorded} />
      </Slot>
    );
  }
  const { file } = given?.files[0] ?? {};
  return (
    <Slot {...props} faulty={props.faulty || props.reading.state === "failed"} chip={chip}>
      {given ? (
        <Filled {...props} given={given} />
      ) : (
        <>
          {children ?? (
            <p class="quiet">
              Drop a MIDI file{whole ? " or a score" : ", a score or a recording"} here
              {box.orSet && ", or a folder of them"}.
            </p>
          )}
          <div class="controls">
            <PickButton kind="file" onFiles={onFiles}>
              Choose a file
            </PickButton>
            {box.orSet && (
              <PickButton kind="folder" onFiles={onFiles}>
                Choose a batch
              </PickButton>
            )}
            {!children && (
              <button
                type="button"
                onClick={() => onChange(step({ [box.field]: typed(FIRST_BARS) }, ""))}
              >
                Type a few bars
              </button>
            )}
            {!children && !whole && (
              <button type="button" class="record-button" onClick={record}>
                Record
              </button>
            )}
          </div>
        </>
      )}
      {given?.recorded && (
        <div class="controls">
          <button type="button" class="record-button" onClick={record}>
            Record again
          </button>
          <button type="button" onClick={() => download(file!.name, file!.type, file!)}>
            Save the recording
          </button>
        </div>
      )}
      {fault && fault.given === given && (
        <p class="error" role="alert">
          {fault.message}
        </p>
      )}
    </Slot>
  );
}
