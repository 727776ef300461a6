import {
  type Block,
  childBlocks,
  type Command,
  localNames,
  type Name,
  namesWithin,
  ops,
  type Span,
  type Statement,
  type Template,
  walkCalls,
} from "../../../language/mod.ts";
import { namesReadBy } from "../mentions.ts";
import type { Problem } from "../problem.ts";
import type { CheckRule } from "../rule.ts";

interface Replacement {
  readonly call: Span;
  readonly callee: Command;
  readonly assignment: Span;
}

/** The names that the caller has set, each with the calls that may have replaced its value since. */
type Held = Map<string, { readonly setAt: Span; readonly replacements: readonly Replacement[] }>;

/** The assignments that outlast a call, by name. */
type Leaks = (callee: Command | Template) => ReadonlyMap<string, Span>;

/** `count = add count 1` means to change the caller's value. */
function isUpdate({ name, value }: Statement & { kind: "assign" }): boolean {
  return namesWithin(value).includes(name.text);
}

function createLeakFinder(): Leaks {
  const found = new Map<Command | Template, Map<string, Span>>();
  function collect(block: Block, hidden: readonly string[], into: Map<string, Span>, depth: number): void {
    const add = (name: string, span: Span) => hidden.includes(name) || into.has(name) || into.set(name, span);
    for (const statement of block) {
      if (statement.kind === "parallel" || (statement.kind === "for_each" && statement.parallel)) continue;
      if (statement.kind === "assign" && !isUpdate(statement)) add(statement.name.text, statement.name.span);
      walkCalls(statement, (callee) => leaksOf(callee, depth + 1).forEach((span, name) => add(name, span)));
      const inner = statement.kind === "for_each" ? [...hidden, statement.name.text] : hidden;
      for (const child of childBlocks(statement)) collect(child, inner, into, depth);
    }
  }
  function leaksOf(callee: Command | Template, depth = 0): ReadonlyMap<string, Span> {
    let leaks = found.get(callee);
    if (leaks || depth > DEEPEST_CALL) return leaks ?? new Map();
    found.set(callee, (leaks = new Map()));
    const own = [...callee.args.map(({ name }) => name), ...(callee.kind === "template" ? [] : localNames(callee))];
    collect(callee.body, own, leaks, depth);
    return leaks;
  }
  return (callee) => leaksOf(callee);
}

/** A chain of calls can be longer than the call stack is deep. */
const DEEPEST_CALL = 50;

function leaves(statement: Statement): boolean {
  return (
    statement.kind === "return" || (statement.kind === "op" && (statement.op === ops.fail || statement.op === ops.exit))
  );
}

function merge(into: Held, from: Held | undefined): void {
  for (const [name, { setAt, replacements }] of from ?? []) {
    const others = into.get(name)?.replacements ?? [];
    into.set(name, {
      setAt,
      replacements: [...others, ...replacements.filter(({ call }) => !others.some((other) => other.call === call))],
    });
  }
}

class Search {
  readonly problems = new Map<string, Problem>();
  private readonly leaksOf = createLeakFinder();
  private hasReplaced = false;

  /** Gives what is held after the block, unless it never ends there. */
  block(block: Block, start: Held, inLoop = false): Held | undefined {
    let held: Held | undefined = new Map(start);
    for (const statement of block) held &&= this.statement(statement, held, inLoop);
    return held;
  }

  private statement(statement: Statement, held: Held, inLoop: boolean): Held | undefined {
    if (this.hasReplaced) for (const name of namesReadBy(statement)) this.read(name, statement.span, held);
    walkCalls(statement, (callee, span) => callee.kind !== "template" && this.call(callee, span, held));
    const set = ({ text, span }: Name, where: Held) => where.set(text, { setAt: span, replacements: [] });
    if (statement.kind === "assign") set(statement.name, held);
    const blocks = statement.kind === "parallel" ? statement.body.map((branch) => [branch]) : childBlocks(statement);
    if (blocks.length === 0) return leaves(statement) ? undefined : held;
    if (statement.kind === "for_each") {
      const own = held.get(statement.name.text);
      const after = new Map(held);
      // A second round reads what the first has left. An enclosing loop gives that round to those inside it.
      for (let round = inLoop ? 1 : 0; round < 2; round += 1)
        merge(after, this.block(statement.body, set(statement.name, new Map(after)), true));
      if (own) after.set(statement.name.text, own);
      else after.delete(statement.name.text);
      return statement.parallel ? held : after;
    }
    const ends = blocks.map((block) => this.block(block, held, inLoop));
    if (statement.kind === "parallel") return held;
    const mayBeSkipped =
      statement.kind === "os" || statement.kind === "arch" || ("arms" in statement && !statement.otherwise);
    const after: Held = new Map();
    for (const end of mayBeSkipped ? [held, ...ends] : ends) merge(after, end);
    return mayBeSkipped || ends.some((end) => end) ? after : undefined;
  }

  private call(callee: Command, call: Span, held: Held): void {
    for (const [name, assignment] of held.size > 0 ? this.leaksOf(callee) : []) {
      const own = held.get(name);
      if (own?.replacements.length !== 0) continue;
      held.set(name, { ...own, replacements: [{ call, callee, assignment }] });
      this.hasReplaced = true;
    }
  }

  private read(name: string, span: Span, held: Held): void {
    const own = held.get(name);
    for (const { call, callee, assignment } of own?.replacements ?? []) {
      const key = `${call.file.path}:${call.start}:${name}`;
      if (!own || this.problems.has(key)) continue;
      this.problems.set(key, {
        message: `\`${callee.name}\` replaces the value of \`${name}\`, which is read afterwards`,
        span: call,
        notes: [
          { span: own.setAt, text: "set here" },
          { span: assignment, text: "replaced here" },
          { span, text: "read here" },
        ],
      });
    }
  }
}

export const overwrittenBinding: CheckRule = {
  code: "overwritten-binding",
  severity: "warning",
  summary: "A call replaces a value that its caller set and reads afterwards.",
  explanation:
    "A called command shares its caller's bindings, so a helper's `target = …` also changes what the caller then removes. An assignment that uses the old value, such as `count = add count 1`, is taken to be meant.",
  help: "write `local NAME = …` in the called command, or let it `return` the value",
  example:
    'command helper\n    target = "tmp"\n    mkdir target\nend\n\ncommand clean\n    target = "dist"\n    helper\n    rm target\nend\n',
  check({ calls }) {
    const search = new Search();
    const callers = new Set(calls.map(({ call, line }) => (call.kind === "command" ? line?.owner : undefined)));
    for (const { args, body } of [...callers].filter((owner) => owner !== undefined))
      search.block(body, new Map(args.map(({ name, span }) => [name, { setAt: span, replacements: [] }])));
    return search.problems.values();
  },
};
