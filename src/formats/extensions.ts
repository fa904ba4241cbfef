/** A format is told by a file's content. Its name only says what the user takes it for. */
export const isNamedAsMusic = (path: string): boolean =>
  /\.(midi?|kar|rmi|smf|krn|hum|abc|mxl|msc[xz]|(music)?xml)$/i.test(path);

/** An archive, or a table that is likely to be a data set. */
export const isNamedAsData = (path: string): boolean =>
  /\.(zip|tar|tgz|tar\.(gz|bz2|xz|zst)|7z|rar|parquet|arrow|feather)$/i.test(path);

/** A table as text, which may or may not hold music, or any gzipped file. */
export const isNamedAsText = (path: string): boolean => /\.(jsonl?|ndjson|[ct]sv|gz)$/i.test(path);

/** A table that a spreadsheet saves. */
export const isNamedAsSheet = (path: string): boolean => /\.[ct]sv$/i.test(path);

export const isNamedAsSound = (path: string): boolean =>
  /\.(wav|mp3|flac|og[ag]|opus|m4a|aac|aiff?|caf|wma|amr|mp4|m4b|webm|mk[av]|mov|avi|3gp|aifc|w64|wv|ape|ac3|mp2)$/i.test(
    path,
  );
