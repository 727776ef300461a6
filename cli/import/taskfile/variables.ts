// The variables that a Taskfile's templates see.
import { posix } from "node:path";
import { projectDirectory, shellWord } from "../model/host_values.ts";
import type { Setting } from "../model/task.ts";
import { environment, FACTS, op, sole, text, unknown, type Value, type Variable } from "../model/value.ts";
import { type Document, fieldsOf, textOf } from "./document.ts";
import { type LookUp, render } from "./template.ts";

/** A value of `vars` or `env`. `directory` is where an `sh` runs, if not where perch does. */
export function valueOf(node: unknown, lookUp: LookUp, directory?: Value): Value {
  if (typeof node === "string" || node === null) return render(node ?? "", lookUp);
  const [script, reference] = ["sh", "ref"].map((key) => textOf(fieldsOf(node).get(key)));
  if (reference !== undefined) return render(`{{${reference}}}`, lookUp);
  if (script === undefined) return unknown("a variable is a list or a map");
  const move = directory ? text("cd ", shellWord(directory), " && ") : [];
  return [{ kind: "output", script: text(move, render(script, lookUp)) }];
}

/** The variables at the top of each file. */
export class FileVariables {
  readonly all: Variable[] = [];
  readonly #scopes = new Map<Document, Map<string, Value>>();
  /** The names that no file defines, and that the host or the command line may. */
  readonly #inputs = new Map<string, Variable>();
  readonly #exports = new Map<string, Value>();

  constructor(documents: readonly Document[]) {
    for (const document of documents) {
      const scope = new Map<string, Value>();
      this.#scopes.set(document, scope);
      const define = (name: string, node: unknown, lookUp: LookUp): Value => {
        const own = this.#whileDefining(name, document, lookUp);
        const directory = document.directory === "." ? undefined : text(document.directory);
        const variable: Variable = { kind: "variable", name, value: valueOf(node, own, directory) };
        this.all.push(variable);
        scope.set(name, [variable]);
        return [variable];
      };
      const lookUp = this.lookUpIn(document);
      if (document.parent)
        for (const [name, node] of fieldsOf(document.inclusion.get("vars")))
          define(name, node, this.lookUpIn(document.parent));
      for (const [name, node] of fieldsOf(document.fields.get("vars"))) define(name, node, lookUp);
      for (const [name, node] of fieldsOf(document.fields.get("env"))) this.#export(name, node, document, scope);
    }
  }

  /** The host's own variable wins over one of `env`. */
  #export(name: string, node: unknown, document: Document, scope: Map<string, Value>): void {
    if (!/^[A-Za-z_]\w*$/.test(name) || node === null) return;
    const value = valueOf(node, this.#whileDefining(name, document, this.lookUpIn(document)));
    const part = sole(value);
    if (part?.kind === "variable" && part.name === name) return void this.#exports.set(name, value);
    const isHosts = part?.kind === "environment" && part.name === name;
    const variable: Variable = { kind: "variable", name, value: isHosts ? value : environment(name, value) };
    this.all.push(variable);
    this.#exports.set(name, [variable]);
    if (!scope.has(name)) scope.set(name, [variable]);
  }

  defined(document: Document | undefined, name: string): Value | undefined {
    return document && (this.#scopes.get(document)?.get(name) ?? this.defined(document.parent, name));
  }

  /** `NAME: '{{.NAME | default "x"}}'` reads the host's variable, and is no use of another. */
  #whileDefining(name: string, document: Document, lookUp: LookUp): LookUp {
    return (other) => (other === name && !this.defined(document, name) ? environment(name, []) : lookUp(other));
  }

  #input(name: string): Value {
    if (!/^[A-Za-z_]\w*$/.test(name)) return unknown(`perch has nothing for .${name} in a template`);
    const variable = this.#inputs.get(name) ?? { kind: "variable", name, value: environment(name, []) };
    if (!this.#inputs.has(name)) this.all.push(variable);
    this.#inputs.set(name, variable);
    return [variable];
  }

  get exports(): Setting[] {
    return [...this.#exports];
  }

  lookUpIn(document: Document): LookUp {
    const special = new Map([
      ["ROOT_DIR", FACTS.scriptDir],
      ["TASKFILE_DIR", projectDirectory(posix.dirname(document.path))],
      ["TASKFILE", projectDirectory(document.path)],
      ["USER_WORKING_DIR", FACTS.scriptDir],
      ["PWD", FACTS.scriptDir],
      ["HOME", FACTS.home],
      ["TASK_EXE", text("task")],
      ["PATH_LIST_SEPARATOR", FACTS.pathListSep],
      ["FILE_PATH_SEPARATOR", FACTS.pathSep],
      ["PATH", op("get_env", "PATH")],
    ]);
    const isTasksOwn =
      /^(?:CLI_\w+|TASK|TASK_(?:DIR|VERSION)|ROOT_TASKFILE|CHECKSUM|TIMESTAMP|ITEM|EXIT_CODE|ALIAS|MATCH)$/;
    return (name) =>
      this.defined(document, name) ??
      special.get(name) ??
      (isTasksOwn.test(name) ? unknown(`perch has nothing for .${name} here`) : this.#input(name));
  }
}
