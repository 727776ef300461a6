import type { Tool } from "./frame/mod.ts";
import { TOOL_NAMES } from "./frame/tool_names.ts";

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
  { names: TOOL_NAMES.fmt, load: () => import("./fmt/mod.ts") },
  { names: TOOL_NAMES.check, load: () => import("./check/mod.ts") },
  { names: TOOL_NAMES.scan, load: () => import("./scan/mod.ts") },
  { names: TOOL_NAMES.simulate, load: () => import("./simulate/mod.ts") },
  { names: TOOL_NAMES.test, load: () => import("./test/mod.ts") },
  { names: TOOL_NAMES.captureHost, load: () => import("./simulate/capture_host.ts") },
  { names: TOOL_NAMES.installHook, load: () => import("./test/install_hook.ts") },
  { names: TOOL_NAMES.shell, load: () => import("./repl/mod.ts") },
  { names: TOOL_NAMES.server, load: () => import("./web/mod.ts") },
  { names: TOOL_NAMES.mcp, load: () => import("./mcp/mod.ts") },
  { names: TOOL_NAMES.lsp, load: () => import("./lsp/mod.ts") },
  { names: TOOL_NAMES.build, load: () => import("./build/mod.ts") },
  { names: TOOL_NAMES.import, load: () => import("./import/mod.ts") },
  { names: TOOL_NAMES.init, load: () => import("./init/mod.ts") },
  { names: TOOL_NAMES.export, load: () => import("./help/export.ts") },
  { names: TOOL_NAMES.restrictions, load: () => import("./help/restrictions.ts") },
  { names: TOOL_NAMES.completions, load: () => import("./completions/mod.ts") },
  { names: ["--complete"], hidden: true, load: () => import("./completions/complete.ts") },
  { names: TOOL_NAMES.help, load: () => import("./help/mod.ts") },
];
