// One justfile with all that it imports: its settings and its variables.
import { posix } from "node:path";
import { DEEPEST_NESTING, type Project, type SourceText } from "../model/source.ts";
import type { EnvironmentFile, Setting } from "../model/task.ts";
import { constant, text, unknown, type Value, type Variable } from "../model/value.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import type { Expression } from "./expression.ts";
import { type Inclusion, type Justfile, parseJustfile, type Recipe } from "./parse.ts";

/** The settings that are translated, or change only what just itself prints or accepts. */
const KNOWN_SETTING =
  /^(?:unexport .*|allow-duplicate-\w+|dotenv-(?:load|path|filename|required|override)|export|fallback|guards|ignore-comments|lazy|no-exit-message|positional-arguments|quiet|script-interpreter|shell|tempdir|unstable|working-directory)$/;

export class Module {
  /** What comes before the names of its recipes. */
  readonly prefix: string;
  readonly recipes: { readonly recipe: Recipe; readonly path: string }[] = [];
  readonly aliases = new Map<string, string>();
  readonly children: Module[] = [];
  readonly #settings: Justfile["settings"] = new Map();
  readonly #assignments = new Map<string, { value: Expression; isExported: boolean; path: string }>();
  readonly #variables = new Map<string, Value>();
  readonly #project: Project;
  readonly #path: string;
  readonly #notes: string[];
  #depth = 0;

  /** `around` are the files of the modules that hold this one. */
  constructor(project: Project, source: SourceText, prefix: string, notes: string[], around: readonly string[] = []) {
    [this.#project, this.#path, this.prefix, this.#notes] = [project, source.path, prefix, notes];
    const sources = new Map([[source.path, source]]);
    for (const [path, each] of sources) {
      for (const inclusion of this.#add(parseJustfile(each), path)) {
        const found = this.#find(inclusion, path);
        if (found && inclusion.name === undefined) sources.set(found.path, found);
        else if (found && ![...around, source.path].includes(found.path))
          this.children.push(
            new Module(project, found, `${prefix}${inclusion.name}:`, notes, [...around, source.path]),
          );
      }
    }
  }

  /** What an importer defines wins over what it imports. */
  #add(file: Justfile, path: string): readonly Inclusion[] {
    for (const [name, values] of file.settings) {
      if (!KNOWN_SETTING.test(name)) this.#notes.push(`the setting ${name} is left out`);
      if (!this.#settings.has(name)) this.#settings.set(name, values);
    }
    for (const [name, assignment] of file.assignments)
      if (!this.#assignments.has(name)) this.#assignments.set(name, { ...assignment, path });
    for (const [alias, name] of file.aliases) this.aliases.set(alias, name);
    const earlier = new Set(this.recipes.map(({ recipe }) => recipe.name));
    for (const recipe of file.recipes) if (!earlier.has(recipe.name)) this.recipes.push({ recipe, path });
    return file.inclusions;
  }

  #find({ name, path, isOptional }: Inclusion, from: string): SourceText | undefined {
    const written = path?.kind === "text" || path?.kind === "expanded" ? path.text : undefined;
    const folder = written ?? name ?? "";
    const inFolder = ["mod.just", "justfile", "Justfile", ".justfile"].map((file) => `${folder}/${file}`);
    for (const candidate of [written ?? `${name}.just`, ...(name === undefined ? [] : inFolder)]) {
      const found = this.#project.read(posix.join(posix.dirname(from), candidate));
      if (found) return found;
    }
    if (!isOptional) this.#notes.push(`${folder} was not found, so its recipes are missing`);
    return undefined;
  }

  /** Where its recipes run, if not in the imported file's directory. */
  get directory(): Value | undefined {
    const [setting] = this.#settings.get("working-directory") ?? [];
    const written =
      setting &&
      constant(evaluate(setting, { lookUp: () => undefined, path: this.#path, rootPath: "", directory: undefined }));
    if (setting && written === undefined) return unknown("the setting working-directory is computed");
    const path = posix.isAbsolute(written ?? "") ? written : posix.join(posix.dirname(this.#path), written ?? "");
    return path === "." ? undefined : text(path ?? "");
  }

  scope(path = this.#path): Scope {
    return {
      lookUp: (name) => this.#variable(name),
      path,
      rootPath: this.#project.main.path,
      directory: this.directory,
    };
  }

  #variable(name: string): Value | undefined {
    const assignment = this.#assignments.get(name);
    if (assignment && !this.#variables.has(name)) {
      if (this.#depth >= DEEPEST_NESTING) return unknown(`the variable ${name} lies too deep among others`);
      this.#variables.set(name, unknown(`the variable ${name} depends on itself`));
      this.#depth++;
      const value = evaluate(assignment.value, this.scope(assignment.path));
      this.#depth--;
      this.#variables.set(name, [{ kind: "variable", name, value }]);
    }
    return this.#variables.get(name);
  }

  get variables(): Variable[] {
    return [...this.#assignments.keys()]
      .flatMap((name) => this.#variable(name) ?? [])
      .filter((part) => typeof part === "object" && part.kind === "variable");
  }

  get exports(): Setting[] {
    const exportsAll = this.isOn("export");
    return [...this.#assignments].flatMap(([name, { isExported }]): Setting[] =>
      (isExported || exportsAll) && /^\w+$/.test(name) ? [[name, this.#variable(name) ?? []]] : [],
    );
  }

  get unexported(): string[] {
    return [...this.#settings.keys()].flatMap((name) => /^unexport (.*)/.exec(name)?.[1] ?? []);
  }

  get environmentFiles(): EnvironmentFile[] {
    const [path] = [...this.setting("dotenv-path"), ...this.setting("dotenv-filename")];
    const isRequired = this.isOn("dotenv-required");
    if (!path && !isRequired && !this.isOn("dotenv-load") && !this.isOn("dotenv-override")) return [];
    if (this.isOn("dotenv-override"))
      this.#notes.push("dotenv-override is left out: the host's variables win over an env file's");
    return [{ path: path ?? text(".env"), isOptional: !isRequired }];
  }

  setting(name: string): Value[] {
    return (this.#settings.get(name) ?? []).map((value) => evaluate(value, this.scope()));
  }

  isOn(name: string): boolean {
    return constant(this.setting(name)[0] ?? []) === "true";
  }

  /** A setting that names a program and its arguments. */
  program(name: string, otherwise: readonly string[]): readonly string[] {
    const words = this.setting(name).map((word) => constant(word) ?? "");
    return words.length > 0 ? words : otherwise;
  }
}
