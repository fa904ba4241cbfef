import { InputError } from "../music/errors.ts";

/** Bytes that are simply not music, such as a README or an image: a batch passes over them. */
export class NotMusicError extends InputError {
  override name = "NotMusicError";
}
