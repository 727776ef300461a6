// What perch's main thread and a restricted thread say to each other.
import type { MessagePort } from "node:worker_threads";
import type { Launch } from "../../processes/child.ts";
import type { ThreadLimits } from "./restrict.ts";

export interface ThreadData {
  /** Takes the answer to a `spawn` or `survivors` order, for which the main thread waits. */
  readonly answers: MessagePort;
  /** Set to 1 when that answer is there. */
  readonly answered: Int32Array;
}

export interface SpawnOrder {
  readonly kind: "spawn";
  readonly id: number;
  readonly launch: Launch;
  readonly stdio: readonly (number | "ignore")[];
  readonly detached: boolean;
}

export type Order =
  | { readonly kind: "restrict"; readonly addonFile: string; readonly limits: ThreadLimits }
  | SpawnOrder
  | { readonly kind: "survivors" };

export type Report =
  | { readonly kind: "listening"; readonly listener: number }
  | { readonly kind: "ready" }
  | {
      readonly kind: "ended";
      readonly id: number;
      readonly status: number | null;
      readonly signal: NodeJS.Signals | null;
    }
  | { readonly kind: "unstarted"; readonly id: number; readonly message: string; readonly code: string | undefined };
