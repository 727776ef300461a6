// Everything that `perch help` knows, gathered from where each thing is defined.
import { CHECK_RULES, RULES } from "../../analyzer/mod.ts";
import { AUTO_BOUND, ERROR_KINDS, type Op, OPS } from "../../language/mod.ts";
import {
  DIRECTORY_FLAG,
  FILE_FLAG,
  type Flags,
  flagUsage,
  HELP_FLAG,
  POLICY_FLAGS,
  TASK_FLAGS,
  type Tool,
} from "../frame/mod.ts";
import { RUN_FLAGS } from "../run/flags.ts";
import { TOOLS } from "../tools.ts";
import { CONCEPTS } from "./concepts.ts";
import { ERROR_MEANINGS } from "./error_kinds.ts";
import { describeOp } from "./op_facts.ts";

export type TopicKind = "tool" | "flag" | "concept" | "op" | "error" | "check" | "rule" | "list";

export interface Topic {
  readonly kind: TopicKind;
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly usage?: string;
  readonly summary: string;
  readonly text?: string;
  readonly entries?: readonly Entry[];
  readonly examples?: readonly { readonly title: string; readonly source: string }[];
}

export interface Entry {
  readonly name: string;
  readonly summary: string;
}

export function flagEntries(flags: Flags): Entry[] {
  return Object.entries(flags).map(([name, flag]) => ({
    name: (flag.short ? `-${flag.short}, ` : "") + flagUsage(name, flag),
    summary: flag.summary,
  }));
}

function flagTopics(flags: Flags, text: string): Topic[] {
  return Object.entries(flags).map(([name, flag]) => ({
    kind: "flag",
    name: `--${name}`,
    aliases: flag.short ? [`-${flag.short}`] : [],
    usage: flagUsage(name, flag),
    summary: flag.summary,
    text,
  }));
}

function toolTopics({ spec }: Tool, names: readonly string[]): Topic[] {
  const tool: Topic = {
    kind: "tool",
    name: spec.name,
    aliases: names.filter((name) => name !== spec.name),
    usage: `perch ${spec.name} ${spec.operands ?? ""}`.trim(),
    summary: spec.summary,
    entries: flagEntries(spec.flags),
    examples: spec.examples?.length ? [{ title: "Examples", source: spec.examples.join("\n") }] : [],
  };
  return [tool, ...flagTopics(spec.flags, `A flag of \`perch ${spec.name}\`.`)];
}

function opTopic(op: Op): Topic {
  const { usage, params, effects, refused_by: refusedBy, raises } = describeOp(op);
  const facts = {
    takes: params.map(({ name, type }) => `${name.toUpperCase()}: ${type}`),
    gives: op.result === "none" ? [] : [op.result],
    effects,
    "refused by": refusedBy,
    raises,
    "also called": op.aliases,
  };
  const entries = Object.entries(facts).flatMap(([name, items]) =>
    items.length > 0 ? [{ name, summary: items.join(", ") }] : [],
  );
  const { name, aliases, summary, example } = op;
  return { kind: "op", name, aliases, usage, summary, entries, examples: [{ title: "Example", source: example }] };
}

function definedTopics(): Topic[] {
  return [
    ...CONCEPTS.map(({ example, ...concept }): Topic => ({
      kind: "concept",
      ...concept,
      examples: example ? [{ title: "Example", source: example }] : [],
    })),
    ...OPS.map(opTopic),
    ...ERROR_KINDS.map((name): Topic => ({ kind: "error", name, summary: ERROR_MEANINGS[name] })),
    ...CHECK_RULES.map((rule): Topic => ({
      kind: "check",
      name: rule.code,
      usage: `${rule.severity}[${rule.code}]`,
      summary: rule.summary,
      text: `${rule.explanation}\n\nFix: ${rule.help}`,
      examples: rule.example ? [{ title: "Reported", source: rule.example }] : [],
    })),
    ...RULES.map((rule): Topic => ({
      kind: "rule",
      name: rule.id,
      usage: `${rule.severity}[${rule.id}]`,
      summary: rule.summary,
      text: `${rule.explanation}\n\nFix: ${rule.fix}`,
      examples: [
        { title: "Reported", source: rule.flagged },
        { title: "Not reported", source: rule.safe },
      ],
    })),
  ];
}

function listTopics(topics: readonly Topic[]): Topic[] {
  const of = (kind: TopicKind) =>
    topics.filter((topic) => topic.kind === kind).map(({ name, summary }) => ({ name, summary }));
  const list = (name: string, summary: string, entries: readonly Entry[]): Topic => ({
    kind: "list",
    name,
    summary,
    entries,
  });
  return [
    list("policy", "The flags that restrict a run", flagEntries(POLICY_FLAGS)),
    list(
      "flags",
      "The flags of a run",
      flagEntries({ ...FILE_FLAG, ...DIRECTORY_FLAG, ...RUN_FLAGS, ...HELP_FLAG, ...POLICY_FLAGS }),
    ),
    list("ops", "The built-in operations", of("op")),
    { ...list("vars", "The variables that are always bound", []), text: [...AUTO_BOUND.keys()].join(" ") },
    list("errors", "The kinds of error that a run can raise", of("error")),
    list("checks", "What --check reports", of("check")),
    list("rules", "What --scan reports", of("rule")),
  ];
}

/** The tools that are meant for people, each with the words that select it. */
export function loadTools(): Promise<{ tool: Tool; names: readonly string[] }[]> {
  return Promise.all(
    TOOLS.filter(({ hidden }) => !hidden).map(async (entry) => ({ ...(await entry.load()), names: entry.names })),
  );
}

export async function allTopics(): Promise<Topic[]> {
  const topics = [
    ...(await loadTools()).flatMap(({ tool, names }) => toolTopics(tool, names)),
    ...flagTopics({ ...FILE_FLAG, ...DIRECTORY_FLAG, ...HELP_FLAG }, "Every tool takes it."),
    ...flagTopics(TASK_FLAGS, "It may also follow the name of a command that has no argument of that name."),
    ...flagTopics(
      Object.fromEntries(Object.entries(RUN_FLAGS).filter(([name]) => !(name in TASK_FLAGS))),
      "It goes before the command's name.",
    ),
    ...flagTopics(POLICY_FLAGS, "A policy flag: with the others, the manifest and sandbox blocks, the narrowest wins."),
    ...definedTopics(),
  ];
  return [...topics, ...listTopics(topics)];
}
