// What a Redis server's refusals mean for someone who runs a queue on it.
import { InputError } from "../../base/errors.ts";

const CAUSES: [RegExp, string][] = [
  [
    /\b(CROSSSLOT|MOVED|CLUSTERDOWN)\b|cluster mode/,
    "it runs in cluster mode, and the queue needs a single server",
  ],
  [/\bOOM\b/, "its memory is full; free some, or raise its maxmemory"],
  [/\bREADONLY\b/, "it is a read-only replica; name its primary"],
  [/\bMISCONF\b/, "it cannot save to its disk, and so refuses to be written to"],
  [/\bNOAUTH\b/, "it needs a password, as in redis://:PASSWORD@HOST"],
  [/\bWRONGPASS\b/, "it does not accept the user name and password"],
];

export function causeOf({ message, code }: NodeJS.ErrnoException): string {
  const [, cause] = CAUSES.find(([pattern]) => pattern.test(message)) ?? [];
  if (cause) return cause;
  // A refusal repeats the command's arguments, which may be a whole query.
  const refusal = message.replace(/, with args beginning with.*/s, "");
  return /\bNOPERM\b|unknown command/i.test(refusal)
    ? `it forbids a command that the queue needs (${refusal})`
    : refusal || String(code);
}

/** A server's refusal as an error for the user, and any other error as it is. */
export const explained = (host: string, error: unknown): unknown =>
  (error as Error).name === "ReplyError"
    ? new InputError(`cannot use the queue at ${host}: ${causeOf(error as Error)}`)
    : error;
