// A chat's tune may stand in any of its messages, so their columns are known by who speaks.
import { type Cells, SPEAKERS } from "./cells.ts";

const MESSAGE = /^(?:(.*?)\.)?(\d+)\./;

/** `messages` and `messages.assistant` for `messages.2.content`; nothing for a cell of no chat. */
export function chatOf(cells: Cells, column: string): { chat: string; role: string } | undefined {
  const [, list, index] = MESSAGE.exec(column) ?? [];
  if (!index) return undefined;
  const message = list ? `${list}.${index}` : index;
  const speaker = SPEAKERS.map((field) => cells[`${message}.${field}`]).find(Boolean);
  const chat = list ?? "messages";
  return typeof speaker === "string" ? { chat, role: `${chat}.${speaker}` } : undefined;
}
