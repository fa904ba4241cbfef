import { parseMidi } from "midi-file";
import { notesFrom } from "../../music/notes.ts";
import type { Meter, Part, Piece, Tempo } from "../../music/piece.ts";

type Row = [onset: number, duration: number, pitch: number, velocity: number];

export function readMidi(bytes: Uint8Array): Piece[] {
  const { header, tracks } = parseMidi(bytes);
  const parts: Part[] = [];
  const meters: Meter[] = [];
  const tempos: Tempo[] = [];
  tracks.forEach((events, track) => {
    const channels = new Map<number, Row[]>();
    const sounding = new Map<number, Row[]>();
    const programs: number[] = [];
    let name = "";
    let tick = 0;
    for (const event of events) {
      tick += event.deltaTime;
      const time = tick / (header.ticksPerBeat ?? 480);
      if (event.type === "trackName") name ||= event.text;
      if (event.type === "programChange") programs[event.channel] ??= event.programNumber;
      if (event.type === "timeSignature") {
        meters.push({ time, beats: event.numerator || 4, unit: Math.min(event.denominator, 64) });
      }
      if (event.type === "setTempo") {
        tempos.push({ time, quartersPerMinute: 6e7 / event.microsecondsPerBeat });
      }
      if (event.type !== "noteOn" && event.type !== "noteOff") continue;
      const key = event.channel * 128 + event.noteNumber;
      if (event.type === "noteOn") {
        const row: Row = [time, 1, event.noteNumber, event.velocity];
        if (!channels.get(event.channel)?.push(row)) channels.set(event.channel, [row]);
        if (!sounding.get(key)?.push(row)) sounding.set(key, [row]);
      } else {
        const row = sounding.get(key)?.shift();
        if (row) row[1] = time - row[0];
      }
    }
    for (const [channel, rows] of channels) {
      const program = programs[channel];
      parts.push({ name, notes: notesFrom(rows), drums: channel === 9, track, channel, program });
    }
  });
  for (const list of [meters, tempos]) list.sort((a, b) => a.time - b.time);
  return [{ format: "midi", title: "", parts, meters, tempos, syllables: [], repairs: [] }];
}
