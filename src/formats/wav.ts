// Samples as a WAV file, for sound that comes without one: a browser's, or a table's list of numbers.
const HEADER_BYTES = 44;

/** 16-bit PCM. Samples reach from −1 to 1. */
export function wavOf(channels: readonly ArrayLike<number>[], rate: number) {
  const frame = 2 * channels.length;
  const bytes = new Uint8Array(HEADER_BYTES + frame * channels[0]!.length);
  const view = new DataView(bytes.buffer);
  const ascii = new TextEncoder();
  bytes.set(ascii.encode("RIFF....WAVEfmt "));
  bytes.set(ascii.encode("data"), 36);
  view.setUint32(4, bytes.length - 8, true);
  view.setUint32(16, 16, true);
  view.setUint16(20, 1, true);
  view.setUint16(22, channels.length, true);
  view.setUint32(24, rate, true);
  view.setUint32(28, frame * rate, true);
  view.setUint16(32, frame, true);
  view.setUint16(34, 16, true);
  view.setUint32(40, bytes.length - HEADER_BYTES, true);
  for (const [channel, samples] of channels.entries()) {
    for (let i = 0; i < samples.length; i++) {
      const sample = Math.round(32_767 * Math.min(Math.max(samples[i]!, -1), 1));
      view.setInt16(HEADER_BYTES + frame * i + 2 * channel, sample, true);
    }
  }
  return bytes;
}
