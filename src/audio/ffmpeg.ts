// What no decoder on npm reads under a permissive licence goes through ffmpeg.
import { spawn } from "node:child_process";
import { InputError } from "../base/errors.ts";

/** Containers that hold their own sound. A playlist or a script would have ffmpeg open other files. */
const CONTAINERS = "mov,aac,matroska,avi,asf,caf,aiff,amr,ogg,wav";

/** The first sound of the file at an absolute path, as the bytes of a WAV file with one channel. */
export async function* throughFfmpeg(path: string, kind: string, rate: number) {
  const input = [
    "-protocol_whitelist",
    "file",
    "-format_whitelist",
    CONTAINERS,
    "-i",
    `file:${path}`,
  ];
  const output = ["-map", "0:a:0", "-ac", "1", "-ar", `${rate}`, "-c:a", "pcm_f32le", "-f", "wav"];
  const child = spawn("ffmpeg", ["-nostdin", "-v", "error", ...input, ...output, "pipe:1"], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  let complaint = "";
  child.stderr.on("data", (text) => {
    complaint = (complaint + text).slice(0, 2000);
  });
  const ended = new Promise((resolve) => child.on("error", resolve).on("close", resolve));
  try {
    let bytes = 0;
    for await (const chunk of child.stdout as AsyncIterable<Uint8Array>) {
      bytes += chunk.length;
      yield chunk;
    }
    if ((await ended) instanceof Error) {
      throw new InputError(
        `it is ${kind}, which needs ffmpeg on the PATH. Get it with "brew install ffmpeg", "sudo apt install ffmpeg" or "winget install ffmpeg", or save the sound as WAV, MP3 or FLAC`,
      );
    }
    if (bytes) return;
    if (complaint.includes("matches no streams")) throw new InputError("it has no sound track");
    if (complaint.includes("moov atom not found"))
      throw new InputError(
        `it is ${kind} that was cut off before its index, so no sound can be read`,
      );
  } finally {
    child.kill("SIGKILL");
  }
}
