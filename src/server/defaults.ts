/** Apart from the server, so that `--help` can show them without loading it. */
export const DEFAULTS = { host: "127.0.0.1", port: 7440, maxUpload: 200, maxRequests: 64 };
