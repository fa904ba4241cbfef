import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Playing, play, type Sample, type Voice } from "../sound.ts";

/** Until an element is laid out, drawings take this width. */
const ASSUMED_WIDTH = 720;

/** In pixels: what fits between the margins of both A4 and Letter. */
const PRINTED_WIDTH = 672;

/** Whether the page is being laid out for paper. */
export function usePrinting(): boolean {
  const [printing, setPrinting] = useState(isPrinting);
  useLayoutEffect(() => {
    const follow = () => setPrinting(isPrinting);
    followers.add(follow);
    return () => void followers.delete(follow);
  }, []);
  return printing;
}

// A part that appears only for printing has missed the event, so the state is kept here.
let isPrinting = false;
const followers = new Set<() => void>();
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    isPrinting = event === "beforeprint";
    for (const follow of followers) follow();
  });
}

/** A ref for an element, and its width in pixels, so that drawings fit it without being scaled. */
export function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(ASSUMED_WIDTH);
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = () => setWidth(element.clientWidth || ASSUMED_WIDTH);
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, usePrinting() ? PRINTED_WIDTH : width] as const;
}

/** Something to hear. */
export interface Take {
  readonly voices: readonly Voice[];
  readonly samples?: readonly Sample[];
  readonly quartersPerMinute: number;
  /** Where the cursor stands at a time of the voices, if not at that very time. */
  readonly cursorAt?: (time: number) => number;
}

export interface Player {
  readonly now?: Playing & { readonly name: string };
  /** Plays a take, or stops it if it is playing. */
  readonly toggle: (name: string, take: Take) => void;
}

const POLL_MS = 100;

/** Playback that ends when the component goes, or when `subject` changes. */
export function usePlayer(subject?: unknown): Player {
  const [now, setNow] = useState<Player["now"]>();
  useEffect(() => {
    if (!now) return;
    const poll = setInterval(() => now.position() === undefined && setNow(undefined), POLL_MS);
    return () => {
      clearInterval(poll);
      now.stop();
    };
  }, [now]);
  useLayoutEffect(() => () => setNow(undefined), [subject]);
  return {
    now,
    toggle(name, { voices, samples, quartersPerMinute, cursorAt = (time) => time }) {
      if (now?.name === name) return setNow(undefined);
      const { position, stop } = play(voices, quartersPerMinute, samples);
      const cursor = () => {
        const time = position();
        return time === undefined ? time : cursorAt(time);
      };
      setNow({ name, position: cursor, stop });
    },
  };
}

/** The playing position, anew on every frame. */
export function usePosition(playing?: Playing): number | undefined {
  const [position, setPosition] = useState<number>();
  useEffect(() => {
    if (!playing) return;
    let frame = requestAnimationFrame(function follow() {
      setPosition(playing.position());
      frame = requestAnimationFrame(follow);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing]);
  return playing && position;
}
