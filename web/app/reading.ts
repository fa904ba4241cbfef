// A song as the server reads it. A search waits for this, and takes the very tune that is shown.
import { isNamedAsSound } from "../../src/formats/extensions.ts";
import type { Preview } from "../../src/report/html/build/preview.ts";
import { type Answer, useAnswer } from "./answer.ts";
import { type Call, type Listener, post, Refused } from "./client.ts";
import { type Given, oneFile, type Picked } from "./files.ts";
import { asWav } from "./wav.ts";

export interface Reading extends Preview {
  /** What to send: the file itself, or its sound as the browser has decoded it. */
  readonly files: readonly Picked[];
}

async function read(call: Call, listener: Listener): Promise<Reading> {
  const send = async (files: readonly Picked[]) => ({
    ...(await post<Preview>({ ...call, files: { source: files } }, listener)),
    files,
  });
  const { file } = call.files.source![0]!;
  try {
    // The file itself is tried first, since a report should give that one's hash.
    return await send(call.files.source!);
  } catch (error) {
    const mayBeSound = /^(audio|video)\/(?!(x-)?mid)/.test(file.type) || isNamedAsSound(file.name);
    const wav =
      error instanceof Refused &&
      mayBeSound &&
      (await asWav(file, `${file.name}.wav`).catch(() => {}));
    if (!wav) throw error;
    return send(oneFile(wav).files).catch((second) => {
      throw Object.assign(second, { message: second.message.replace(wav.name, () => file.name) });
    });
  }
}

export function useReading(given?: Given): Answer<Reading> {
  const call: Call | undefined = given && {
    command: "preview",
    files: { source: given.files },
    settings: { tune: given.tune, part: given.part },
  };
  return useAnswer(call, read);
}
