// Places to drop or choose files.
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { plural } from "../../src/report/text.ts";
import { chosen, dropped, type Picked } from "./files.ts";

type OnFiles = (picked: Picked[]) => void;

/** The handlers that make an element take drops, and whether something is held over it. */
export function useDrop(onFiles: OnFiles) {
  const [over, setOver] = useState(false);
  const claims = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  };
  const handlers = {
    onDragOver: (event: DragEvent) => setOver(claims(event)),
    onDragLeave: () => setOver(false),
    async onDrop(event: DragEvent) {
      setOver(false);
      const picked = claims(event) ? await dropped(event.dataTransfer!) : [];
      if (picked.length) onFiles(picked);
    },
  };
  return [handlers, over] as const;
}

interface PickProps {
  readonly kind: "file" | "files" | "folder";
  readonly onFiles: OnFiles;
  readonly children: ComponentChildren;
}

export function PickButton({ kind, onFiles, children }: PickProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current!.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={kind === "files"}
        {...(kind === "folder" && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          const picked = chosen(currentTarget.files);
          // So that choosing the same file again, after an edit, counts as a change.
          currentTarget.value = "";
          if (picked.length) onFiles(picked);
        }}
      />
    </>
  );
}

interface SlotProps {
  readonly title: string;
  readonly chip?: ComponentChildren;
  readonly onFiles: OnFiles;
  /** Given when the slot holds something. */
  readonly onClear?: () => void;
  readonly children: ComponentChildren;
}

export function Slot({ title, chip, onFiles, onClear, children }: SlotProps) {
  const [handlers, over] = useDrop(onFiles);
  return (
    <section
      class={`slot${onClear ? " filled" : ""}${over ? " over" : ""}`}
      aria-label={title}
      {...handlers}
    >
      <div class="heading-row">
        <h2 class="song-name">
          {chip}
          {title}
        </h2>
        {onClear && (
          <button type="button" class="link-button" onClick={onClear}>
            Remove
          </button>
        )}
      </div>
      {children}
    </section>
  );
}

interface CollectionProps {
  readonly title: string;
  readonly hint: string;
  readonly picked: readonly Picked[];
  readonly onChange: OnFiles;
}

export function CollectionSlot({ title, hint, picked, onChange }: CollectionProps) {
  const tops = [...new Set(picked.map(({ path }) => path.split("/")[0]))];
  const names = `${tops.slice(0, 3).join(", ")}${tops.length > 3 ? " and more" : ""}`;
  return (
    <Slot title={title} onFiles={onChange} onClear={picked.length ? () => onChange([]) : undefined}>
      {picked.length ? (
        <p>
          <bdi>{names}</bdi> <span class="quiet">{plural(picked.length, "file")}</span>
        </p>
      ) : (
        <p class="quiet">{hint}</p>
      )}
      <div class="controls">
        <PickButton kind="folder" onFiles={onChange}>
          Choose a folder
        </PickButton>
        <PickButton kind="files" onFiles={onChange}>
          Choose a zip or files
        </PickButton>
      </div>
    </Slot>
  );
}
