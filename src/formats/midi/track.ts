import type { Sequence, Track } from "./sequence.ts";
import { isTuningControl } from "./tuning.ts";

const BANK_SELECT = 0;
const VOLUME = 7;
const PEDAL = 64;
const ALL_SOUND_OFF = 120;
const RESET_CONTROLLERS = 121;
const ALL_NOTES_OFF = 123;
const END_OF_TRACK = 0x2f;

/** The data bytes after the status bytes F0 to F3, which belong on a cable and not in a file. */
const SYSTEM_DATA_BYTES = [0, 1, 2, 1];

/**
 * Adds the events in [from, to) to the sequence, as one track that begins at `tick`. Returns where
 * its end-of-track event ends, or −1 when it has none.
 */
export function readTrack(
  bytes: Uint8Array,
  from: number,
  to: number,
  sequence: Sequence,
  startTick: number,
): number {
  const { notes, instruments, repairs } = sequence;
  const track: Track = {
    port: 0,
    firstNote: notes.length,
    endNote: 0,
    endTick: 0,
    bends: [],
    pedals: [],
  };
  notes.beginTrack();
  let at = from;
  let tick = startTick;
  let runningStatus = 0;
  let end = -1;

  while (at < to) {
    let byte = bytes[at++]!;
    let delta = byte & 127;
    for (let size = 1; byte > 127 && size < 4 && at < to; size++) {
      byte = bytes[at++]!;
      delta = (delta << 7) | (byte & 127);
    }
    if (at >= to) break;
    tick += delta;
    let status = bytes[at]!;
    if (status > 127) at++;
    else status = runningStatus;

    if (status >= 0xf0) {
      if (status !== 0xff && status !== 0xf0 && status !== 0xf7) {
        at += SYSTEM_DATA_BYTES[status & 15] ?? 0;
        repairs.add("messages that do not belong in a file were passed over");
        continue;
      }
      const type = status === 0xff ? bytes[at++]! : -1;
      if (type === END_OF_TRACK) {
        end = Math.min(at + 1, to);
        break;
      }
      let length = 0;
      byte = 128;
      for (let size = 0; byte > 127 && size < 4 && at < to; size++) {
        byte = bytes[at++]!;
        length = (length << 7) | (byte & 127);
      }
      if (at + length > to) {
        sequence.partial ??= "a track is damaged, and was read only up to there";
        break;
      }
      const data = bytes.subarray(at, at + length);
      sequence.countMark();
      if (status === 0xff) sequence.addMeta(track, type, data, tick);
      else {
        instruments.addSystemExclusive(track.port, tick, data);
        sequence.tuning.addSystemExclusive(track.port, tick, data);
      }
      at += length;
      continue;
    }
    if (status === 0) {
      at++;
      repairs.add("data without a message was passed over");
      continue;
    }

    // Running status outlives meta events here, as in players, although the standard ends it.
    runningStatus = status;
    const kind = status >> 4;
    const channel = status & 15;
    const size = kind === 0xc || kind === 0xd ? 1 : 2;
    if (at + size > to) break;
    const first = bytes[at]!;
    let second = bytes[at + size - 1]!;
    at += size;
    if ((first | second) > 127) {
      repairs.add("values over 127 were read as 127, or passed over where they name a note");
      if (first > 127) continue;
      second = 127;
    }
    if (kind === 0x9 && second > 0) notes.press(channel * 128 + first, second, tick);
    else if (kind <= 0x9) notes.release(channel * 128 + first, tick);
    else if (kind === 0xc) {
      sequence.countMark();
      instruments.programs.add(track.port * 16 + channel, tick, first);
    } else if (kind === 0xe) {
      sequence.countMark();
      track.bends[channel] ??= [];
      track.bends[channel].push(tick, ((second << 7) | first) - 8192);
    } else if (kind === 0xb) control(sequence, track, channel, tick, first, second);
  }

  if (notes.endTrack(tick)) {
    repairs.add("notes that never end were ended at their next stroke or at the track's end");
  }
  track.endNote = notes.length;
  track.endTick = tick;
  sequence.tracks.push(track);
  return end;
}

function control(
  sequence: Sequence,
  track: Track,
  channel: number,
  tick: number,
  kind: number,
  value: number,
): void {
  const { instruments, notes, tuning } = sequence;
  const onPort = track.port * 16 + channel;
  if (kind === BANK_SELECT) instruments.selectBank(onPort, tick, value);
  else if (kind === VOLUME) instruments.volumes.add(onPort, tick, value);
  else if (kind === PEDAL || kind === RESET_CONTROLLERS) {
    track.pedals[channel] ??= [];
    const changes = track.pedals[channel];
    if ((kind === PEDAL && value >= 64) !== (changes.length % 2 === 1)) changes.push(tick);
    if (kind === RESET_CONTROLLERS) track.bends[channel]?.push(tick, 0);
  } else if (isTuningControl(kind)) tuning.control(onPort, tick, kind, value);
  else {
    if (kind === ALL_NOTES_OFF || kind === ALL_SOUND_OFF) notes.releaseChannel(channel, tick);
    return;
  }
  sequence.countMark();
}
