// Making calling contexts. They are interned, so their keys can index summaries.
import { isRefusal } from "../../language/mod.ts";
import { dataKey } from "../domain/identity.ts";
import type { Analysis, Context } from "./analysis.ts";
import type { CallingContext, Reach, Rules } from "./calling_context.ts";

export type { Context } from "./analysis.ts";
export type * from "./calling_context.ts";

const REACHES: Readonly<Record<Reach, number>> = { none: 0, failures: 1, all: 2 };

function intern(analysis: Analysis, around: CallingContext, change: Partial<CallingContext>): Context {
  const {
    rules = around.rules,
    underManifest = around.underManifest,
    inTestBody = around.inTestBody,
    inHook = around.inHook,
  } = change;
  const { handled = around.handled, follows = around.follows, catching = around.catching } = change;
  const { lasting = around.lasting, sandbox = around.sandbox, headers = around.headers } = change;
  const deadline = "deadline" in change ? change.deadline : around.deadline;
  const { origin = around.origin } = change;
  const rare =
    sandbox || deadline || origin || headers.length > 0 ? dataKey([sandbox, deadline, headers, origin?.id]) : "";
  // The small parts as the bits of a number, which is quicker to make and to look up than a text.
  const flags = +underManifest | (+inTestBody << 1) | (+inHook << 2) | (+catching << 3) | (+lasting << 4);
  const index = flags | (REACHES[handled] << 5) | (REACHES[follows] << 7);
  const family = rules.key + rare;
  let variants = analysis.contexts.get(family);
  if (!variants) analysis.contexts.set(family, (variants = new Map()));
  let context = variants.get(index);
  if (!context) {
    const key = `${rules.key}|${index}${rare}`;
    const manifest = inTestBody ? rules.testManifest : rules.manifest;
    const layers = [...(underManifest && manifest ? [manifest] : []), ...rules.others];
    if (sandbox) layers.push({ source: "sandbox", denies: sandbox });
    context = {
      analysis,
      key,
      layers,
      rules,
      underManifest,
      inTestBody,
      inHook,
      sandbox,
      handled,
      follows,
      catching,
      lasting,
      deadline,
      origin,
      headers,
    };
    variants.set(index, context);
  }
  return context;
}

export function startContext(analysis: Analysis, rules: Rules): Context {
  return intern(
    analysis,
    {
      rules,
      underManifest: false,
      inTestBody: false,
      inHook: false,
      sandbox: undefined,
      handled: "none",
      follows: "none",
      catching: false,
      lasting: false,
      deadline: undefined,
      headers: [],
    },
    {},
  );
}

export function within(context: Context, change: Partial<CallingContext>): Context {
  return intern(context.analysis, context, change);
}

/** For a body that a file can make last, and so have interrupted at any step. Only a scan must see every such state. */
export function lasting(context: Context): Context {
  const matters = !context.lasting && context.analysis.preset.tracksDataFlow;
  return matters ? within(context, { lasting: true }) : context;
}

export function reaches(reach: Reach, kind: string): boolean {
  return reach === "all" || (reach === "failures" && !isRefusal(kind));
}
