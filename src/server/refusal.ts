import type { ContentfulStatusCode } from "hono/utils/http-status";

/** A request that is not carried out. Its message is for the user. */
export class Refusal extends Error {
  readonly status: ContentfulStatusCode;

  constructor(status: ContentfulStatusCode, message: string) {
    super(message);
    this.status = status;
  }
}
