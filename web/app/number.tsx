import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  readonly label: string;
  /** NaN is an empty field. */
  readonly value: number;
  readonly least: number;
  readonly most?: number;
  readonly step?: number;
  readonly onChange: (value: number) => void;
}

/** Every keystroke is a change, so no result stands beside a number that it was not made with. */
export function NumberField({ label, value, least, most, step, onChange }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    // Text that already means the value, such as "1.", is left as it is being typed.
    if (!Object.is(input.current!.valueAsNumber, value)) input.current!.valueAsNumber = value;
  }, [value]);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={input}
        type="number"
        min={least}
        max={most}
        step={step}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}
