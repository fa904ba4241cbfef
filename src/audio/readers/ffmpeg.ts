// What no decoder on npm reads under a permissive licence goes through ffmpeg, as does damaged sound.
import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { decoder } from "@audio/decode-wav";
import { InputError } from "../../base/errors.ts";
import { type Read, type SoundFile, secondsOf } from "./codec.ts";

/** Containers that hold their own sound. A playlist or a script would have ffmpeg open other files. */
const CONTAINERS =
  "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,eac3,flac,flv,iff,loas,matroska,mlp,mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,oma,qcp,rm,shn,sox,tak,truehd,tta,voc,w64,wav,wv,xwma";
/** Processor time, and the largest block of memory. */
const MOST = { seconds: 30, secondsPerMegabyte: 2, bytes: 2 ** 28 };
/** Of what it prints, these tell of lost sound, and not of a broken picture or tag. */
const DAMAGE = /Error while decoding|Error submitting packet|Decoding error|CRC/;
const CUT = /partial file|ended prematurely/;
const COMPLAINT = /^(\[[^\]]* @ \w+\] )*\[(error|fatal)\]/;
/** Plain samples end without a complaint, so only the length that their header states shows a cut. */
const PLAIN = /^\[info\] Input #0, (aiff|au|caf|wav),/;
const DURATION = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/;
/** A writer that cannot seek states a length of hours. */
const STATED_SECONDS = { leeway: 0.5, most: 3600 };

export const hasFfmpeg = (): boolean => !spawnSync("ffmpeg", ["-version"]).error;

type Reads = AsyncGenerator<Read | "absent">;

/** The default track, with all its channels, and with silence where its timestamps have gaps. */
async function* fromPath(path: string, size: number, rate: number): Reads {
  const seconds = Math.ceil(MOST.seconds + (MOST.secondsPerMegabyte * size) / 2 ** 20);
  const flags = [
    `-nostdin -nostats -hide_banner -v level+info -timelimit ${seconds} -max_alloc ${MOST.bytes}`,
    `-protocol_whitelist file -format_whitelist ${CONTAINERS} -err_detect crccheck -i`,
  ];
  const output = `-vn -sn -dn -af aresample=${rate}:async=1:min_hard_comp=0.05:first_pts=0 -map_metadata -1 -c:a pcm_f32le -f wav pipe:1`;
  const child = spawn(
    "ffmpeg",
    [...flags.join(" ").split(" "), `file:${path}`, ...output.split(" ")],
    { stdio: ["ignore", "pipe", "pipe"] },
  );
  let complaint = "";
  let [isPlain, stated, heard] = [false, 0, 0];
  createInterface(child.stderr).on("line", (line) => {
    if (COMPLAINT.test(line)) complaint = `${complaint}${line}\n`.slice(0, 20_000);
    isPlain ||= PLAIN.test(line);
    const clock = isPlain && DURATION.exec(line)?.slice(1);
    if (clock) stated = clock.reduce((sum, each) => 60 * sum + Number(each), 0);
  });
  const ended = new Promise((resolve) => child.on("error", resolve).on("close", resolve));
  try {
    const wav = decoder();
    for await (const chunk of child.stdout) {
      const sound = wav.decode(new Uint8Array(chunk));
      heard += secondsOf(sound);
      yield sound;
    }
    const status = await ended;
    if (status instanceof Error) return yield "absent";
    if (/not contain any stream/.test(complaint)) throw new InputError("it has no sound track");
    if (complaint.includes("moov atom not found"))
      throw new InputError("it was cut off before its index, so no sound can be read");
    const isShort = stated - heard > STATED_SECONDS.leeway && stated < STATED_SECONDS.most;
    if (CUT.test(complaint) || isShort) yield "cut";
    else if (status !== 0 || DAMAGE.test(complaint)) yield "damage";
  } finally {
    child.kill("SIGKILL");
  }
}

export async function* throughFfmpeg(file: SoundFile, rate: number): Reads {
  if (file.path) return yield* fromPath(resolve(file.path), file.size, rate);
  // An MP4 file may have its index at the end, so it cannot go through a pipe.
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  try {
    writeFileSync(join(folder, "sound"), file.read(0, file.size));
    yield* fromPath(join(folder, "sound"), file.size, rate);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
