import { dirname, extname } from "node:path";
import type { Command } from "commander";
import { InputError } from "../base/errors.ts";

/**
 * A shell turns `--in songs/*.mid` into many words, of which the flag would take only the first.
 * The rest would be queries, and the result an all-clear against one song.
 */
export function refuseWildcards(program: Command, command: Command): void {
  const words = program.args;
  const needed = command.registeredArguments.filter(({ required }) => required).length;
  if (command.args.length <= needed) return;
  for (const [i, word] of words.entries()) {
    const [value, next] = [words[i + 1], words[i + 2]];
    const takesSource = command.options.some(({ flags }) => flags === `${word} <source>`);
    if (!takesSource || !value || !next || !command.args.includes(next)) continue;
    const areAlike = dirname(value) === dirname(next) && extname(value) === extname(next);
    // Folders side by side, as in `--in songs demos sketches`, may well be meant.
    const mayBeMeant = !extname(value) && words.indexOf(command.args[0]!) === i + 2;
    if (areAlike && !mayBeMeant) {
      throw new InputError(
        `${word} takes one SOURCE, but ${next} follows it. Name their folder or repeat ${word}; other arguments go before it.`,
      );
    }
  }
}
