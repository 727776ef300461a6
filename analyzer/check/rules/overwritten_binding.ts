import {
  type Block,
  childBlocks,
  type Command,
  type Name,
  namesWithin,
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

/** A value that the caller has set, with the calls that may have replaced it since. */
interface Binding {
  readonly setAt: Span;
  readonly replacements: readonly Replacement[];
}

/** The bindings in one block. It stores only what the block changed, so a branch costs no more than its own lines. */
class Bindings {
  readonly changed = new Map<string, Binding>();
  private readonly outer: Bindings | undefined;

  constructor(outer?: Bindings) {
    this.outer = outer;
  }

  get(name: string): Binding | undefined {
    return this.changed.get(name) ?? this.outer?.get(name);
  }

  get isEmpty(): boolean {
    return this.changed.size === 0 && (this.outer?.isEmpty ?? true);
  }

  assign({ text, span }: Name): this {
    this.changed.set(text, { setAt: span, replacements: [] });
    return this;
  }

  /** Goes on from the ends of the branches that started here. An empty one stands for taking no branch. */
  join(ends: readonly Bindings[]): void {
    if (ends.every(({ changed }) => changed.size === 0)) return;
    for (const name of new Set(ends.flatMap(({ changed }) => [...changed.keys()]))) {
      const all = ends.flatMap((end) => end.get(name) ?? []);
      const byCall = new Map(all.flatMap(({ replacements }) => replacements.map((each) => [each.call, each] as const)));
      this.changed.set(name, { setAt: all.at(-1)!.setAt, replacements: [...byCall.values()] });
    }
  }
}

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
    const own = [...callee.args.map(({ name }) => name), ...(callee.kind === "template" ? [] : callee.locals)];
    collect(callee.body, own, leaks, depth);
    return leaks;
  }
  return (callee) => leaksOf(callee);
}

/** A chain of calls can be longer than the call stack is deep. */
const DEEPEST_CALL = 50;

function leaves(statement: Statement): boolean {
  return statement.kind === "return" || (statement.kind === "op" && statement.op.neverReturns);
}

class Search {
  readonly problems = new Map<string, Problem>();
  private readonly leaksOf = createLeakFinder();
  private hasReplaced = false;
  /** Nothing reads what a call there replaces. */
  private lastLine: Span | undefined;

  /** Looks for problems in one command's body, which starts with these bindings. */
  searchBody(body: Block, bindings: Bindings): void {
    this.hasReplaced = false;
    this.lastLine = body.at(-1)?.span;
    this.block(body, bindings);
  }

  /** Follows a block, changing `bindings`. Tells whether a run can reach its end. */
  private block(block: Block, bindings: Bindings, inLoop = false): boolean {
    return block.every((statement) => this.statement(statement, bindings, inLoop));
  }

  private statement(statement: Statement, bindings: Bindings, inLoop: boolean): boolean {
    if (this.hasReplaced) for (const name of namesReadBy(statement)) this.read(name, statement.span, bindings);
    walkCalls(statement, (callee, span) => callee.kind !== "template" && this.call(callee, span, bindings));
    if (statement.kind === "assign") bindings.assign(statement.name);
    if (statement.kind === "for_each") return this.loop(statement, bindings, inLoop);
    const blocks = statement.kind === "parallel" ? statement.body.map((branch) => [branch]) : childBlocks(statement);
    if (blocks.length === 0) return !leaves(statement);
    const ends = blocks
      .map(() => new Bindings(bindings))
      .filter((inner, at) => this.block(blocks[at] as Block, inner, inLoop));
    if (statement.kind === "parallel") return true;
    const mayBeSkipped =
      statement.kind === "os" || statement.kind === "arch" || ("arms" in statement && !statement.otherwise);
    if (mayBeSkipped) ends.unshift(new Bindings(bindings));
    bindings.join(ends);
    return ends.length > 0;
  }

  private loop({ name, body, parallel }: Statement & { kind: "for_each" }, outer: Bindings, inLoop: boolean): true {
    const bindings = parallel ? new Bindings(outer) : outer;
    // A second round reads what the first has left. An enclosing loop gives that round to those inside it.
    for (let round = inLoop ? 1 : 0; round < 2; round += 1) {
      const inner = new Bindings(bindings).assign(name);
      if (!this.block(body, inner, true)) break;
      inner.changed.delete(name.text);
      bindings.join([new Bindings(bindings), inner]);
    }
    return true;
  }

  private call(callee: Command, call: Span, bindings: Bindings): void {
    if (bindings.isEmpty || call === this.lastLine) return;
    for (const [name, assignment] of this.leaksOf(callee)) {
      const own = bindings.get(name);
      if (own?.replacements.length !== 0) continue;
      bindings.changed.set(name, { ...own, replacements: [{ call, callee, assignment }] });
      this.hasReplaced = true;
    }
  }

  private read(name: string, span: Span, bindings: Bindings): void {
    const own = bindings.get(name);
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
  check({ callsOf }) {
    const search = new Search();
    const callers = new Set(callsOf("command").map(({ line }) => line?.owner));
    for (const { args, body } of [...callers].filter((owner) => owner !== undefined)) {
      const bindings = new Bindings();
      for (const { name, span } of args) bindings.assign({ text: name, span });
      search.searchBody(body, bindings);
    }
    return search.problems.values();
  },
};
