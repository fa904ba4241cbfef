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

const SOUND =
  /\.(wav|bwf|rf64|w64|aif[fc]?|caf|au|snd|sph|voc|flac|wv|ape|tta|tak|shn|dsf|dff|mp[23c]|aac|m4[abr]|og[ag]|opus|spx|wma|amr|e?ac3|dts|oma|ra|weba|mka)$/i;
const FILM = /\.(mp4|m4v|mov|3g[p2]|webm|mkv|avi|wmv|flv|ogv|mpe?g|m2ts|mxf)$/i;

export const isNamedAsSound = (path: string): boolean => SOUND.test(path) || FILM.test(path);
