import { InputError } from "./errors.ts";

/** A misspelt option would change the result in silence, so a name that is not known is refused. */
export function refuseUnknown(options: object, known: readonly string[]): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || known.includes(name)) continue;
    throw new InputError(
      `there is no option "${name}"; choose from ${known.toSorted().join(", ")}`,
    );
  }
}
