// Sound that the browser decodes, as a file that the server reads without ffmpeg.
import { wavOf } from "../../src/formats/wav.ts";

/** The rate at which the server listens. */
const RATE = 22_050;

export const decoded = async (sound: Blob): Promise<AudioBuffer> =>
  new OfflineAudioContext(1, 1, RATE).decodeAudioData(await sound.arrayBuffer());

/** The channels are kept, since the server knows how to mix them. */
export async function asWav(sound: Blob, name: string): Promise<File> {
  const buffer = await decoded(sound);
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, i) =>
    buffer.getChannelData(i),
  );
  return new File([wavOf(channels, RATE)], name, { type: "audio/wav" });
}
