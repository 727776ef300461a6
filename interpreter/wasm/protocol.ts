// What passes between a run and the thread that runs a module. The thread blocks on each question.
import type { MessagePort } from "node:worker_threads";

export interface GuestSetup {
  readonly module: Uint8Array;
  readonly args: readonly string[];
  /** Each `NAME=value`. */
  readonly env: readonly string[];
  /** As the module sees them, and on the host. */
  readonly mounts: readonly { readonly name: string; readonly root: string }[];
  /** Whether each of the three standard streams is a terminal. */
  readonly terminals: readonly boolean[];
  readonly port: MessagePort;
  /** Becomes 1 when an answer waits on the port. */
  readonly answered: Int32Array;
}

export interface PathQuestion {
  /** The index of the mount. */
  readonly mount: number;
  /** On the host, from an earlier answer. */
  readonly directory: string;
  /** As the module gave it. */
  readonly path: string;
  readonly access: "read" | "write" | "remove";
  readonly follow: boolean;
}

/** A host path, or the POSIX name of the error that the module gets. */
export type PathAnswer = { readonly path: string } | { readonly code: string };

export interface Questions {
  locate(question: PathQuestion): PathAnswer;
  write(question: { readonly stream: "stdout" | "stderr"; readonly bytes: Uint8Array }): void;
  /** An empty result means the end of input. */
  readInput(size: number): Uint8Array;
  /** `undefined` if the request was refused or failed. */
  fetch(url: string): { readonly status: number; readonly body: Uint8Array } | undefined;
}

export type Question = {
  [Name in keyof Questions]: { readonly name: Name; readonly subject: Parameters<Questions[Name]>[0] };
}[keyof Questions];

export type Ask = <Name extends keyof Questions>(
  name: Name,
  subject: Parameters<Questions[Name]>[0],
) => ReturnType<Questions[Name]>;

export type Outcome =
  | { readonly kind: "exited"; readonly status: number }
  | { readonly kind: "invalid" | "denied" | "trapped"; readonly reason: string };
