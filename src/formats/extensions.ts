/** A format is told by a file's content. Its name only says what the user takes it for. */
export const isNamedAsMusic = (path: string): boolean =>
  /\.(midi?|kar|rmi|smf|krn|hum|abc|mxl|(music)?xml)$/i.test(path);
