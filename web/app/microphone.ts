// Records the microphone, and follows its pitch meanwhile with the tracker that the search uses.
import {
  findingPeriods,
  type Periods,
  trackPitch,
  YIN_HOP,
  YIN_RATE,
} from "../../src/audio/yin.ts";

export interface Listening {
  /** The pitch of each frame of the last `seconds`, as a MIDI number with a fraction, or 0. */
  pitches(seconds: number): Float32Array;
  /** In seconds. */
  elapsed(): number;
  /** Settles once `stop` is called or the microphone goes away. */
  readonly sound: Promise<Blob>;
  stop(): void;
}

export const FRAME_SECONDS = YIN_HOP / YIN_RATE;

/** What cleans up speech takes a held note for noise. */
const UNTREATED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

const FAULTS: Record<string, string> = {
  NotAllowedError:
    "The browser was not allowed to use the microphone. Allow it for this page, and record again.",
  NotFoundError: "No microphone was found.",
};

async function microphone(): Promise<MediaStream> {
  if (!navigator.mediaDevices)
    throw new Error(
      "A browser records only for a page on this computer, or one that is served over HTTPS.",
    );
  return navigator.mediaDevices.getUserMedia({ audio: UNTREATED }).catch(({ name }) => {
    throw new Error(
      FAULTS[name] ?? "The microphone could not be opened. Is another program using it?",
    );
  });
}

function lastFrames({ power, pitches, aperiodicity }: Periods, frames: number): Periods {
  const candidates = pitches.length / power.length;
  return {
    power: power.slice(-frames),
    pitches: pitches.slice(-frames * candidates),
    aperiodicity: aperiodicity.slice(-frames * candidates),
  };
}

/** Gives what has sounded since it was last called, at YIN's rate. */
function tap(context: AudioContext, stream: MediaStream): () => Float32Array {
  const analyser = new AnalyserNode(context, { fftSize: 32_768 });
  const lowPass = new BiquadFilterNode(context, { frequency: YIN_RATE / 3 });
  context.createMediaStreamSource(stream).connect(lowPass).connect(analyser);
  const latest = new Float32Array(analyser.fftSize);
  let given = 0;
  return () => {
    const now = context.currentTime;
    analyser.getFloatTimeDomainData(latest);
    const first = given;
    given = Math.floor(now * YIN_RATE);
    return Float32Array.from({ length: given - first }, (_, i) => {
      const ago = Math.round((now - (first + i) / YIN_RATE) * context.sampleRate);
      return latest[latest.length - ago] ?? 0;
    });
  };
}

export async function listen(): Promise<Listening> {
  const stream = await microphone();
  const context = new AudioContext();
  void context.resume().catch(() => {});
  const [fresh, periods] = [tap(context, stream), findingPeriods()];
  const recorder = new MediaRecorder(stream);
  const sound = new Promise<Blob>((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      for (const track of stream.getTracks()) track.stop();
      void context.close();
      resolve(data);
    };
  });
  recorder.start();
  const began = performance.now();
  return {
    pitches(seconds) {
      periods.push(fresh());
      return trackPitch(lastFrames(periods, Math.round(seconds / FRAME_SECONDS))).pitch;
    },
    elapsed: () => (performance.now() - began) / 1000,
    sound,
    stop: () => recorder.stop(),
  };
}
