/** A fault in what the user gave. Its message names the cause and is shown without a stack. */
export class InputError extends Error {
  override name = "InputError";
}

/** The file is not music at all. In a folder or an archive it is passed over quietly. */
export class NotMusicError extends InputError {}

/** It stands where a file should be: a web page, or a pointer to the file. */
export class PlaceholderError extends NotMusicError {}

/** A SOURCE gave no work at all. */
export class NothingReadError extends InputError {}
