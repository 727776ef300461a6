// The tasks of all the files, and what their calls of each other decide about them.
import { createParameter, createTask, type Task } from "../model/task.ts";
import type { Parameter } from "../model/value.ts";
import { type Document, type Fields, fieldsOf, isOn, itemsOf, textOf, textsOf } from "./document.ts";

export interface Entry {
  readonly task: Task;
  readonly document: Document;
  readonly fields: Fields;
  /** The variables that some call gives it. */
  readonly given: Set<string>;
  /** `CLI_ARGS`, if it or a task that it calls uses them. */
  words?: Parameter;
}

function fieldsOfTask(node: unknown): Fields {
  if (typeof node === "string" || Array.isArray(node)) return new Map([["cmds", node]]);
  const fields = fieldsOf(node);
  return fields.has("cmd") ? new Map([...fields, ["cmds", fields.get("cmd")]]) : fields;
}

/** A dependency or a command as its fields. `key` is what plain text stands for. */
export function fieldsOfItem(item: unknown, key: "task" | "cmd"): Fields {
  return typeof item === "string" ? new Map([[key, item]]) : fieldsOf(item);
}

export const dependenciesOf = ({ fields }: Entry): Fields[] =>
  itemsOf(fields.get("deps")).map((item) => fieldsOfItem(item, "task"));
export const commandsOf = ({ fields }: Entry): Fields[] =>
  itemsOf(fields.get("cmds")).map((item) => fieldsOfItem(item, "cmd"));

function mentionsWords(node: unknown, seen = new Set<unknown>()): boolean {
  if (typeof node === "string") return node.includes(".CLI_ARGS");
  if (seen.has(node)) return false;
  seen.add(node);
  return (node instanceof Map || Array.isArray(node)) && [...node.values()].some((inner) => mentionsWords(inner, seen));
}

export class Outline {
  readonly entries: Entry[] = [];
  readonly #byName = new Map<string, Entry>();
  readonly #callers = new Map<Entry, Entry[]>();
  readonly #reached = new Map<Entry, Map<Entry, number>>();

  constructor(documents: readonly Document[]) {
    for (const document of documents) {
      const excluded = textsOf(document.inclusion.get("excludes"));
      for (const [name, node] of fieldsOf(document.fields.get("tasks")))
        if (!excluded.includes(name)) this.#add(document, name, fieldsOfTask(node));
    }
    for (const entry of this.entries) {
      for (const [callee, call] of this.#callsOf(entry)) {
        for (const name of fieldsOf(call.get("vars")).keys()) callee.given.add(name);
        if (!this.#callers.get(callee)?.push(entry)) this.#callers.set(callee, [entry]);
      }
    }
    const forwarding = new Set(this.entries.filter(({ fields }) => mentionsWords(fields)));
    for (const entry of forwarding) {
      entry.words = { ...createParameter("cli_args", "rest"), followsDashes: true };
      for (const caller of this.#callers.get(entry) ?? []) forwarding.add(caller);
    }
  }

  #add(document: Document, name: string, fields: Fields): void {
    const task = createTask(document.prefix + name);
    const entry = { task, document, fields, given: new Set<string>() };
    const prefixes = [document.prefix, ...document.otherPrefixes];
    const spellings = prefixes.flatMap((prefix) =>
      [name, ...textsOf(fields.get("aliases"))].map((each) => prefix + each),
    );
    const namespaces =
      name === "default" && document.prefix !== "" ? prefixes.map((prefix) => prefix.slice(0, -1)) : [];
    task.aliases = [...spellings.slice(1), ...namespaces];
    task.description = textOf(fields.get("desc"))?.trim().split("\n")[0] ?? "";
    task.isPrivate = isOn(fields.get("internal")) || isOn(document.inclusion.get("internal"));
    this.entries.push(entry);
    this.#byName.set(task.name, entry);
    for (const alias of task.aliases) if (!this.#byName.has(alias)) this.#byName.set(alias, entry);
  }

  /** A name that starts with `:` is the imported file's. */
  find(name: string, from?: Document): Entry | undefined {
    return this.#byName.get(name.startsWith(":") ? name.slice(1) : `${from?.prefix ?? ""}${name}`);
  }

  #callsOf(entry: Entry): [Entry, Fields][] {
    const deferred = commandsOf(entry).map((command) => fieldsOf(command.get("defer")));
    return [...dependenciesOf(entry), ...commandsOf(entry), ...deferred].flatMap((call): [Entry, Fields][] => {
      const callee = this.find(textOf(call.get("task")) ?? "", entry.document);
      return callee ? [[callee, call]] : [];
    });
  }

  runsOnce({ fields, document }: Entry): boolean {
    let root = document;
    while (root.parent) root = root.parent;
    return /^(?:once|when_changed)$/.test(textOf(fields.get("run") ?? root.fields.get("run")) ?? "");
  }

  /** How often a run of the entry reaches each task without variables of its own, counted up to two. */
  #reach(entry: Entry, depth = 0): ReadonlyMap<Entry, number> {
    const known = this.#reached.get(entry);
    if (known || depth > 100) return known ?? new Map();
    const counts = new Map<Entry, number>();
    this.#reached.set(entry, counts);
    for (const [callee, call] of this.#callsOf(entry)) {
      const own: [Entry, number][] = call.has("vars") ? [] : [[callee, 1]];
      for (const [reached, count] of [...own, ...this.#reach(callee, depth + 1)])
        counts.set(reached, Math.min(2, (counts.get(reached) ?? 0) + count));
    }
    return counts;
  }

  /** The tasks that Task runs again each time that one run reaches them, where `needs` would run them once. */
  repeated(): Set<Entry> {
    const roots = this.entries.filter((entry) => !this.#callers.has(entry));
    const twice = roots.flatMap((root) =>
      [...this.#reach(root)].flatMap(([entry, count]) => (count > 1 ? [entry] : [])),
    );
    return new Set(
      twice.filter((entry) => !this.runsOnce(entry) && !entry.fields.has("sources") && !entry.fields.has("status")),
    );
  }
}
