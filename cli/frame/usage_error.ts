/** A wrong invocation. It ends perch with status 2. */
export class UsageError extends Error {
  readonly help: string | undefined;
  readonly kind: string;

  constructor(message: string, help?: string, kind = "usage") {
    super(message);
    this.help = help;
    this.kind = kind;
  }
}
