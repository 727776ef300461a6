import type { Span } from "./source.ts";

/** The kinds that a restriction raises before the effect happens. `||` never handles them. */
const REFUSAL_KINDS = [
  "cap_shell_denied",
  "cap_subprocess_denied",
  "cap_network_denied",
  "cap_write_denied",
  "shell_bin_not_allowed",
  "shell_metachars_denied",
  "net_not_permitted",
  "env_not_permitted",
  "read_not_permitted",
  "write_not_permitted",
  "bin_not_declared",
  "host_not_declared",
  "env_not_declared",
  "read_not_declared",
  "write_not_declared",
  "requirement_unmet",
  "http_ssrf_blocked",
  "http_redirect_refused",
  "confinement_unavailable",
] as const;

/** Every kind that a run can raise. */
export const ERROR_KINDS = [
  ...REFUSAL_KINDS,
  "shell_exit_nonzero",
  "shell_signal_killed",
  "bin_not_found",
  "command_not_found",
  "bad_argument",
  "timeout_exceeded",
  "signal_received",
  "user_fail",
  "not_confirmed",
  "assert_failed",
  "unresolved_var",
  "file_not_found",
  "file_permission_denied",
  "file_already_exists",
  "file_path_disallowed",
  "http_4xx",
  "http_5xx",
  "http_dns_failed",
  "http_timeout",
  "wasm_compile_failed",
  "wasm_module_exited",
  "wasm_capability_denied",
  "wasm_http_refused",
  "bad_value",
  "unclassified",
] as const;

/** Names that older files match on. `case` accepts them and nothing raises them. */
export const RETIRED_ERROR_KINDS = [
  "unresolved_template",
  "shell_not_permitted",
  "subprocess_not_permitted",
  "unknown_capability",
  "capability_kind_mismatch",
] as const;

export type RefusalKind = (typeof REFUSAL_KINDS)[number];
export type ErrorKind = (typeof ERROR_KINDS)[number];

const refusalKinds: ReadonlySet<string> = new Set(REFUSAL_KINDS);

export function isRefusal(kind: string): kind is RefusalKind {
  return refusalKinds.has(kind);
}

export interface ErrorDetails {
  /** A program's or a response's status. */
  readonly code?: number;
  readonly op?: string;
  readonly detail?: string;
  /** Advice on what would make the op work. */
  readonly help?: string;
  readonly span?: Span;
}

/** An error of the language: `rescue` sees it, and a user reads it as `error[KIND]: message`. */
export class PerchError extends Error {
  readonly kind: ErrorKind;
  readonly code: number | undefined;
  readonly detail: string | undefined;
  readonly help: string | undefined;
  /** The op that raised it. The first statement that the error passes through fills this in. */
  op: string | undefined;
  span: Span | undefined;

  constructor(kind: ErrorKind, message: string, details: ErrorDetails = {}) {
    super(message);
    this.kind = kind;
    this.code = details.code;
    this.detail = details.detail;
    this.help = details.help;
    this.op = details.op;
    this.span = details.span;
  }
}
