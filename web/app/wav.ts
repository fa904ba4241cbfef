// Sound that the browser decodes, as a file that the server reads without ffmpeg.
import { strToU8 } from "fflate";

/** The rate at which the server listens. */
const RATE = 22_050;
const HEADER_BYTES = 44;

export const decoded = async (sound: Blob): Promise<AudioBuffer> =>
  new OfflineAudioContext(1, 1, RATE).decodeAudioData(await sound.arrayBuffer());

/** 16-bit PCM. The channels are kept, since the server knows how to mix them. */
export async function asWav(sound: Blob, name: string): Promise<File> {
  const buffer = await decoded(sound);
  const { numberOfChannels: channels, length } = buffer;
  const bytes = new Uint8Array(HEADER_BYTES + 2 * channels * length);
  const view = new DataView(bytes.buffer);
  bytes.set(strToU8("RIFF....WAVEfmt "));
  bytes.set(strToU8("data"), 36);
  view.setUint32(4, bytes.length - 8, true);
  view.setUint32(16, 16, true);
  view.setUint16(20, 1, true);
  view.setUint16(22, channels, true);
  view.setUint32(24, RATE, true);
  view.setUint32(28, 2 * channels * RATE, true);
  view.setUint16(32, 2 * channels, true);
  view.setUint16(34, 16, true);
  view.setUint32(40, bytes.length - HEADER_BYTES, true);
  for (let channel = 0; channel < channels; channel++) {
    const samples = buffer.getChannelData(channel);
    for (let i = 0; i < length; i++) {
      const sample = Math.round(32_767 * Math.min(Math.max(samples[i]!, -1), 1));
      view.setInt16(HEADER_BYTES + 2 * (i * channels + channel), sample, true);
    }
  }
  return new File([bytes], name, { type: "audio/wav" });
}
