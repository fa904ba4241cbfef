// A recording under way, with its pitch as it is heard.
import { useEffect, useRef, useState } from "preact/hooks";
import { median } from "../../src/base/arithmetic.ts";
import { spell } from "../../src/music/key.ts";
import { clock } from "../../src/music/seconds.ts";
import { useWidth } from "../parts/hooks.ts";
import { stopSound } from "../sound.ts";
import { FRAME_SECONDS, type Listening, listen } from "./microphone.ts";
import { asWav } from "./wav.ts";

const MOST_SECONDS = 300;
const SECONDS_SHOWN = 8;
const REDRAW_MS = 60;
const HEIGHT = 140;
/** Semitones from the middle of the drawing to its edge. */
const REACH = 13;

function noteName(pitch: number): string {
  const { name, octave } = spell(pitch, { sharps: 0, minor: false });
  return name + octave;
}

function Trace({ pitches }: { pitches: Float32Array }) {
  const [ref, width] = useWidth();
  const middle = useRef(60);
  const voice = median([...pitches.filter(Boolean)]) ?? middle.current;
  // The scale stands still unless the voice is leaving it.
  if (Math.abs(voice - middle.current) > REACH / 3) middle.current = Math.round(voice);
  const y = (pitch: number) => (HEIGHT / 2) * (1 - (pitch - middle.current) / REACH);
  const curve = Array.from(pitches, (pitch, i) => {
    const x = ((width * i * FRAME_SECONDS) / SECONDS_SHOWN).toFixed(1);
    const isJoined = Math.abs(pitch - (pitches[i - 1] ?? 0)) < 1;
    return pitch ? `${isJoined ? "L" : "M"}${x} ${y(pitch).toFixed(1)}` : "";
  });
  const lines = Array.from(
    { length: 2 * REACH - 3 },
    (_, i) => middle.current - REACH + 1 + i,
  ).filter((pitch) => pitch % 12 === 0 || pitch % 12 === 7);
  return (
    <div ref={ref}>
      <svg
        class="timeline song-a"
        viewBox={`0 0 ${width} ${HEIGHT}`}
        role="img"
        aria-label="The pitch as it is heard"
      >
        <rect class="lane" width={width} height={HEIGHT} />
        {lines.map((pitch) => (
          <g key={pitch} transform={`translate(0 ${y(pitch)})`}>
            <path class="barline" d={`M0 0H${width}`} />
            <text class="bar-number" x={3} y={-3}>
              {noteName(pitch)}
            </text>
          </g>
        ))}
        <path class="heard-pitch" d={curve.join("")} />
      </svg>
    </div>
  );
}

interface Props {
  /** Out of sight, or once another box records, it stops and keeps what it has. */
  readonly hasMicrophone: boolean;
  /** Given the recording or what went wrong, and nothing if it was discarded. */
  readonly onEnd: (outcome?: File | Error) => void;
}

export function Recorder({ hasMicrophone, onEnd }: Props) {
  const [listening, setListening] = useState<Listening>();
  const [pitches, setPitches] = useState<Float32Array>(new Float32Array());
  const stop = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    let isWanted = true;
    stopSound();
    const opening = listen();
    const name = `recording ${new Date().toTimeString().slice(0, 8).replaceAll(":", ".")}.wav`;
    opening
      .then(async (opened) => {
        setListening(opened);
        return asWav(await opened.sound, name).catch(
          () => new Error("The recording was too short to hold any sound."),
        );
      })
      .catch((error: Error) => error)
      .then((outcome) => isWanted && onEnd(outcome));
    return () => {
      isWanted = false;
      opening.then(
        ({ stop }) => stop(),
        () => {},
      );
    };
  }, []);
  useEffect(() => {
    if (!listening) return;
    if (!hasMicrophone) return listening.stop();
    stop.current!.focus();
    const timer = setInterval(() => {
      setPitches(listening.pitches(SECONDS_SHOWN));
      if (listening.elapsed() >= MOST_SECONDS) listening.stop();
    }, REDRAW_MS);
    return () => clearInterval(timer);
  }, [listening, hasMicrophone]);
  const now = Math.round(pitches.at(-1) ?? 0);
  return (
    <>
      <p class="quiet">
        {listening
          ? "Hum or sing the tune, for ten seconds or more."
          : "Allow the browser to use the microphone."}
      </p>
      <Trace pitches={pitches} />
      <div class="controls in-reach">
        <button
          ref={stop}
          type="button"
          class="primary"
          disabled={!listening}
          onClick={listening?.stop}
        >
          Stop
        </button>
        <span role="timer">{clock(Math.floor(listening?.elapsed() ?? 0))}</span>
        <b class="heard-note">{now ? noteName(now) : ""}</b>
        <button type="button" class="link-button removes" onClick={() => onEnd()}>
          Discard
        </button>
      </div>
    </>
  );
}
