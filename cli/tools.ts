import type { Tool } from "./frame/mod.ts";

export interface ToolEntry {
  /** The verbs and flags that select it. */
  readonly names: readonly string[];
  /** Other programs call it; help leaves it out. */
  readonly hidden?: boolean;
  load(): Promise<{ readonly tool: Tool }>;
}

/** What runs when no other tool is named. */
export const RUN: ToolEntry = { names: [], load: () => import("./run/mod.ts") };

/** Where a command line names two tools the earlier one here is meant, so `--check` is a flag of `--fmt`. */
export const TOOLS: readonly ToolEntry[] = [
  { names: ["--fmt"], load: () => import("./fmt/mod.ts") },
  { names: ["--check", "--validate"], load: () => import("./check/mod.ts") },
  { names: ["--scan"], load: () => import("./scan/mod.ts") },
  { names: ["simulate", "--simulate"], load: () => import("./simulate/mod.ts") },
  { names: ["test", "--test"], load: () => import("./test/mod.ts") },
  { names: ["--capture-host"], load: () => import("./simulate/capture_host.ts") },
  { names: ["--install-hook"], load: () => import("./test/install_hook.ts") },
  { names: ["--shell"], load: () => import("./repl/mod.ts") },
  { names: ["--server"], load: () => import("./web/mod.ts") },
  { names: ["--mcp"], load: () => import("./mcp/mod.ts") },
  { names: ["--lsp"], load: () => import("./lsp/mod.ts") },
  { names: ["--build"], load: () => import("./build/mod.ts") },
  { names: ["--import"], load: () => import("./import/mod.ts") },
  { names: ["--init"], load: () => import("./init/mod.ts") },
  { names: ["--export"], load: () => import("./help/export.ts") },
  { names: ["--restrictions"], load: () => import("./help/restrictions.ts") },
  { names: ["--completions"], load: () => import("./completions/mod.ts") },
  { names: ["--complete"], hidden: true, load: () => import("./completions/complete.ts") },
  { names: ["help"], load: () => import("./help/mod.ts") },
];
