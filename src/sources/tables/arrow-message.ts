// The framing of an Arrow message. Field numbers are those of Arrow's Message.fbs and Schema.fbs.

const [SCHEMA, DICTIONARY] = [1, 2];

interface Message {
  readonly isSchema: boolean;
  /** A delta adds to the dictionary of its id, and any other replaces it. */
  readonly dictionary?: { readonly id: number; readonly isDelta: boolean };
  readonly bodyBytes: number;
}

/** Throws where a list is longer than the message, since the decoder would try to read it all. */
export function parseMessage(bytes: Uint8Array): Message {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let items = 0;
  const follow = (at: number) => at + view.getUint32(at, true);
  /** Where a field of a FlatBuffers table lies, or 0 if it is left out. */
  function fieldAt(table: number, field: number): number {
    const vtable = table - view.getInt32(table, true);
    const slot = 4 + 2 * field;
    const offset = slot < view.getUint16(vtable, true) && view.getUint16(vtable + slot, true);
    return offset ? table + offset : 0;
  }
  function checkList(table: number, field: number, checkItem?: (item: number) => void): void {
    if (!fieldAt(table, field)) return;
    const list = follow(fieldAt(table, field));
    const length = view.getUint32(list, true);
    items += length;
    if (items > bytes.length) throw new Error("a list is longer than its message");
    for (let i = 1; checkItem && i <= length; i++) checkItem(follow(list + 4 * i));
  }
  function checkColumn(column: number): void {
    checkList(column, 5, checkColumn);
    checkList(column, 6);
  }

  const message = follow(0);
  const type = view.getUint8(fieldAt(message, 1));
  const header = follow(fieldAt(message, 2));
  checkList(message, 4);
  if (type === SCHEMA) {
    checkList(header, 1, checkColumn);
    checkList(header, 2);
  } else {
    const batch = type === DICTIONARY ? follow(fieldAt(header, 1)) : header;
    for (const field of [1, 2, 4]) checkList(batch, field);
  }
  const longAt = (at: number) => at && Number(view.getBigUint64(at, true));
  const isSet = (at: number) => !!at && !!view.getUint8(at);
  return {
    isSchema: type === SCHEMA,
    ...(type === DICTIONARY && {
      dictionary: { id: longAt(fieldAt(header, 0)), isDelta: isSet(fieldAt(header, 2)) },
    }),
    bodyBytes: longAt(fieldAt(message, 3)),
  };
}
