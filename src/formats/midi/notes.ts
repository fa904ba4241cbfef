import { checkLimit } from "../limits.ts";

const KEYS = 16 * 128;
const NONE = -1;

function doubled<T extends Float64Array | Int32Array | Uint8Array>(column: T): T {
  const larger = new (column.constructor as new (length: number) => T)(column.length * 2);
  larger.set(column);
  return larger;
}

/**
 * A file's notes in ticks, track after track. A key is channel × 128 + pitch. Where notes of one
 * key overlap, a release ends the oldest.
 */
export class NoteTable {
  length = 0;
  start = new Float64Array(4096);
  end = new Float64Array(4096);
  key = new Int32Array(4096);
  velocity = new Uint8Array(4096);
  /** The track's next note on the same key. */
  #next = new Int32Array(4096);
  #first = new Int32Array(KEYS);
  #latest = new Int32Array(KEYS);
  #oldestSounding = new Int32Array(KEYS);
  #sounding = 0;

  beginTrack(): void {
    this.#latest.fill(NONE);
    this.#oldestSounding.fill(NONE);
    this.#sounding = 0;
  }

  press(key: number, velocity: number, tick: number): void {
    const note = this.length++;
    if (note === this.start.length) this.#grow();
    this.start[note] = tick;
    this.key[note] = key;
    this.velocity[note] = velocity;
    this.#next[note] = NONE;
    const latest = this.#latest[key]!;
    if (latest === NONE) this.#first[key] = note;
    else this.#next[latest] = note;
    this.#latest[key] = note;
    if (this.#oldestSounding[key] === NONE) this.#oldestSounding[key] = note;
    this.#sounding++;
  }

  release(key: number, tick: number): void {
    const note = this.#oldestSounding[key]!;
    if (note === NONE) return;
    this.end[note] = tick;
    this.#oldestSounding[key] = this.#next[note]!;
    this.#sounding--;
  }

  releaseChannel(channel: number, tick: number): void {
    for (let key = channel * 128; this.#sounding && key < (channel + 1) * 128; key++) {
      while (this.#oldestSounding[key] !== NONE) this.release(key, tick);
    }
  }

  /** Ends the notes that still sound, and says whether there were any. */
  endTrack(tick: number): boolean {
    checkLimit("notes", this.length);
    if (!this.#sounding) return false;
    for (let key = 0; key < KEYS; key++) {
      if (this.#oldestSounding[key] !== NONE) this.#pairAgain(key, tick);
    }
    return true;
  }

  /**
   * After one lost release, oldest-first pairing would stretch every later note of the key. So a
   * key that lacks releases is read as a synthesiser plays it: each note lasts until the next
   * release or the next stroke.
   */
  #pairAgain(key: number, trackEnd: number): void {
    const releases: number[] = [];
    let note = this.#first[key]!;
    for (; note !== this.#oldestSounding[key]; note = this.#next[note]!) {
      releases.push(this.end[note]!);
    }
    let release = 0;
    let stroke = this.#first[key]!;
    for (note = stroke; note !== NONE; note = this.#next[note]!) {
      const start = this.start[note]!;
      while (release < releases.length && releases[release]! <= start) release++;
      while (stroke !== NONE && this.start[stroke]! <= start) stroke = this.#next[stroke]!;
      const struckAgain = stroke === NONE ? trackEnd : this.start[stroke]!;
      this.end[note] = Math.min(releases[release] ?? trackEnd, struckAgain);
    }
  }

  #grow(): void {
    checkLimit("notes", this.length);
    this.start = doubled(this.start);
    this.end = doubled(this.end);
    this.key = doubled(this.key);
    this.velocity = doubled(this.velocity);
    this.#next = doubled(this.#next);
  }
}
