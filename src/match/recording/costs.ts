// What the exact alignment earns and pays, in nats. bench/fit/recordings-costs.ts fits the table.
import table from "./costs.table.json" with { type: "json" };

interface Costs {
  /** The share of frames that may hold any pitch, and each frame's cost. */
  floor: number;
  offset: number;
  /** The weight of a rise, in a voice's level or a mix's gain, for the start of a note. */
  attack: number;
  /** The weight of a frame in a note of usual length, and the power by which it falls in a longer one. */
  gain: number;
  saturation: number;
  /** How far a note's length usually strays: as a share of it, and in seconds. */
  spread: number;
  slack: number;
  /** What it costs to move to the next tempo, and to begin at twice or half the tune's own. */
  tempoChange: number;
  tempoPrior: number;
  /** What each note earns; what it costs to begin within a phrase; and what the tune's opening earns. */
  bonus: number;
  phrase: number;
  opening: number;
}

interface VoiceCosts extends Costs {
  /** How far off a sung pitch usually is, in semitones; and how much the seconds around count. */
  width: number;
  local: number;
  /** How fast a frame's weight falls with each semitone that it moves. */
  glide: number;
  /** What a frame without the voice earns: near it, and beyond. */
  breath: number;
  silence: number;
  /** The weight of a change of pitch, for the start of a note. */
  step: number;
  /** What a quarter tone of drift costs on a repeated note; how fast that falls with a leap; and its share where the leap falls short. */
  keyChange: number;
  unsure: number;
  short: number;
}

interface MixCosts extends Costs {
  /** How much a pitch's very octave counts. */
  octave: number;
}

export const COSTS: { voice: VoiceCosts; mix: MixCosts } = table;
