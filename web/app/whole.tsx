import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  readonly label: string;
  readonly value: number;
  readonly least: number;
  readonly most: number;
  readonly onChange: (value: number) => void;
}

/** A field for a whole number. A redraw, as when progress comes in, leaves what is being typed. */
export function Whole({ label, value, least, most, onChange }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current!.valueAsNumber = value;
  }, [value]);
  const commit = (field: HTMLInputElement) => {
    field.valueAsNumber = Math.min(Math.max(Math.round(field.valueAsNumber) || 0, least), most);
    onChange(field.valueAsNumber);
  };
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={input}
        type="number"
        min={least}
        max={most}
        onChange={(event) => commit(event.currentTarget)}
      />
    </label>
  );
}
