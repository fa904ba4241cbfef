import type { ContentfulStatusCode } from "hono/utils/http-status";

/** A request that is not carried out. Its message is for the user. */
export class Refusal extends Error {
  readonly status: ContentfulStatusCode;
  /** The form field of the upload that it is about. */
  readonly field?: string;

  constructor(status: ContentfulStatusCode, message: string, field?: string) {
    super(message);
    this.status = status;
    this.field = field;
  }

  toJSON() {
    return { error: this.message, field: this.field };
  }
}
