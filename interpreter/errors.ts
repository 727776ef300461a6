import { type ErrorKind, PerchError, type Span } from "../language/mod.ts";

/** Ends the run. It passes through `finally` blocks, but it is no error and no `rescue` sees it. */
export class Exit extends Error {
  readonly status: number;
  /** The statements that it has left, innermost first. */
  readonly places: Span[] = [];

  constructor(status: number) {
    super(`exit ${status}`);
    this.status = status;
  }
}

/** The status of a process that was ended because its reader had gone. */
export const CLOSED_PIPE_STATUS = 141;

const FILE_ERRORS: Readonly<Record<string, readonly [ErrorKind, string]>> = {
  ENOENT: ["file_not_found", "no such file or directory"],
  ENOTDIR: ["file_not_found", "a part of the path is not a directory"],
  EACCES: ["file_permission_denied", "permission denied"],
  EPERM: ["file_permission_denied", "operation not permitted"],
  EROFS: ["file_permission_denied", "the file system is read-only"],
  EEXIST: ["file_already_exists", "it already exists"],
  ENOTEMPTY: ["file_already_exists", "the directory is not empty"],
  ENOSPC: ["unclassified", "no space left on the device"],
  EDQUOT: ["unclassified", "the disk quota is used up"],
  EFBIG: ["unclassified", "the file is too large"],
  ELOOP: ["file_not_found", "too many links"],
  EISDIR: ["bad_value", "it is a directory"],
  ENAMETOOLONG: ["bad_value", "the name is too long"],
  ERR_INVALID_ARG_VALUE: ["bad_value", "an argument holds a NUL character"],
};

/** The `code` of one of Node's errors, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whatever was thrown, as an error of the language. */
export function toPerchError(error: unknown, op?: string): PerchError {
  if (error instanceof PerchError) return error;
  const prefix = op === undefined ? "" : `${op}: `;
  if (!(error instanceof Error)) return new PerchError("unclassified", prefix + String(error));
  if (errorCode(error) === "ERR_STRING_TOO_LONG" || /^Invalid (?:string|array) length$/.test(error.message))
    return new PerchError("bad_value", `${prefix}the result is too large to hold in memory`);
  const [kind, problem] = FILE_ERRORS[errorCode(error) ?? ""] ?? ["unclassified", error.message];
  const subject = "path" in error && problem !== error.message ? `"${String(error.path)}": ` : "";
  return new PerchError(kind, prefix + subject + problem);
}

/** Marks an error with the first place that it passes through. */
export function located(error: unknown, span: Span, op: string): PerchError | Exit {
  if (error instanceof Exit) {
    error.places.push(span);
    return error;
  }
  const failure = toPerchError(error, op);
  failure.span ??= span;
  failure.op ??= op;
  return failure;
}

/** The exit status of a run that this error ends. */
export function failureStatus({ kind, code }: PerchError): number {
  const passesOn = kind === "shell_exit_nonzero" || kind === "shell_signal_killed" || kind === "signal_received";
  return passesOn && code ? code : 1;
}
