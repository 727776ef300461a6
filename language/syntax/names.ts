// Which command or template a name means in each file.
//
// The invoked file and each file imported under an alias have a namespace: their own commands and the public ones of
// all that they import flat. A dotted name is followed alias by alias, so stacked diamonds cost nothing.
import { type Command, isPublic, type Template } from "../ir.ts";
import { findOp } from "../ops/mod.ts";
import { defineCommand, defineTemplate, defineTest, type Definition } from "./definitions.ts";
import { reachable } from "./graph.ts";
import { declared, importsOf, type Unit } from "./imports.ts";
import { type Line } from "./lines.ts";
import { complain, definedTwice, mention, refuse, type Report } from "./report.ts";
import { commentsAbove } from "./short_forms.ts";

/** What one file defines. */
export interface Module {
  readonly unit: Unit;
  /** In source order, with those that a later one of the same name replaces. */
  readonly definitions: readonly Definition[];
  readonly commands: ReadonlyMap<string, Definition<Command>>;
  readonly templates: ReadonlyMap<string, Template>;
  readonly catch: Command | undefined;
}

interface Namespace {
  readonly modules: readonly Module[];
  readonly commands: ReadonlyMap<string, Command>;
  readonly aliases: ReadonlyMap<string, Set<Unit>>;
}

export interface Names {
  /** By their full names, as the invoked file sees them. */
  readonly commands: ReadonlyMap<string, Command>;
  readonly templates: ReadonlyMap<string, Template>;
  /** The lookup for one file's bodies. `isBin` says which names are declared programs. */
  calleesOf(module: Module, isBin: (name: string) => boolean): (name: string) => Command | Template | undefined;
}

export function defineModule(unit: Unit, report: Report): Module {
  const commands = new Map<string, Definition<Command>>();
  const templates = new Map<string, Template>();
  const seen = new Map<string, Definition>();
  let catcher: Command | undefined;
  const define = (line: Line): Definition => {
    const keyword = line.shape.keyword;
    if (keyword === "test") return defineTest(line, report);
    if (keyword === "template") {
      const definition = defineTemplate(line, report);
      templates.set(definition.name, definition.node);
      return definition;
    }
    const definition = defineCommand(line, keyword === "catch" ? keyword : "command", report);
    if (keyword === "catch") catcher = definition.node;
    else commands.set(definition.name, definition);
    return definition;
  };
  const lines = ["command", "template", "test", "catch"].flatMap((keyword) => declared(unit, keyword));
  const definitions = lines.sort((one, other) => one.at - other.at).map(define);
  let position = 0;
  definitions.forEach((definition, index) => {
    position = unit.lines.indexOf(lines[index] as Line, position);
    if (definition.node.kind !== "test") definition.node.description ||= commentsAbove(unit.lines, position);
    const { kind, span } = definition.node;
    const key = kind === "catch" ? "\0" : kind === "test" ? `\0 ${definition.name}` : definition.name;
    const earlier = seen.get(key);
    if (earlier)
      complain(report, definedTwice(mention(kind === "catch" ? kind : definition.name), span, earlier.node.span));
    seen.set(key, definition);
  });
  return { unit, definitions, commands, templates, catch: catcher };
}

/** Gives each imported command its full name, and reports two of one name. `modules` has importers first. */
export function resolveNames(modules: readonly [Module, ...Module[]], report: Report): Names {
  const namespaceOf = namespaces(modules, report);
  const root = namespaceOf(modules[0].unit);
  const { commands, homes } = nameCommands(root, namespaceOf, report);
  const templates = new Map<string, Template>();
  const definers = new Map<Template, Unit>();
  for (const module of modules) {
    for (const [name, template] of module.templates) {
      if (!templates.has(name)) templates.set(name, template);
      definers.set(template, module.unit);
    }
  }

  const calleesOf: Names["calleesOf"] = (module, isBin) => {
    const home = homes.get(module) ?? root;
    const templateFor = (name: string) => {
      const [own, first] = [module.templates.get(name), templates.get(name)];
      const definer = own && first !== own && first ? definers.get(first) : undefined;
      // Only a file's importers replace its templates. An unrelated file's template of the same name does not.
      return definer && !reachable([definer], importsOf).has(module.unit) ? own : first;
    };
    const commandFor = (name: string) => {
      const command = lookUp(home, name, namespaceOf) ?? lookUp(root, name, namespaceOf);
      // A file may call the commands of its importers and their other imports, unless an op or a declared program has
      // that name.
      return command && (findOp(name) || isBin(name)) ? lookUp(namespaceOf(module.unit), name, namespaceOf) : command;
    };
    const known = new Map<string, Command | Template | undefined>();
    return (name) => {
      if (known.has(name)) return known.get(name);
      const foreign = module.templates.has(name) ? undefined : commandFor(name);
      const callee = module.commands.get(name)?.node ?? foreign ?? templateFor(name);
      known.set(name, callee);
      return callee;
    };
  };
  return { commands, templates, calleesOf };
}

function lookUp(start: Namespace, name: string, namespaceOf: (unit: Unit) => Namespace): Command | undefined {
  const aliases = name.split(".");
  const last = aliases.pop() ?? "";
  let reached = [start];
  for (const alias of aliases) {
    reached = [...new Set(reached.flatMap((namespace) => [...(namespace.aliases.get(alias) ?? [])]))].map(namespaceOf);
  }
  return reached.map((namespace) => namespace.commands.get(last)).find((command) => command !== undefined);
}

function namespaces(modules: readonly Module[], report: Report): (unit: Unit) => Namespace {
  const byUnit = new Map(modules.map((module) => [module.unit, module]));
  const built = new Map<Unit, Namespace>();
  const flatImports = (unit: Unit) => unit.links.flatMap(({ alias, target }) => (alias === undefined && target) || []);
  return (owner) => {
    const ready = built.get(owner);
    if (ready) return ready;
    const members = [...reachable([owner], flatImports)].flatMap((unit) => byUnit.get(unit) ?? []);
    const commands = new Map<string, Command>();
    const aliases = new Map<string, Set<Unit>>();
    for (const { unit, commands: own } of members) {
      for (const [name, { node }] of own)
        if (unit === owner || isPublic(node)) addCommand(commands, name, node, report);
      for (const { alias, target } of unit.links) {
        if (alias !== undefined && target) aliases.set(alias, (aliases.get(alias) ?? new Set()).add(target));
      }
    }
    const namespace = { modules: members, commands, aliases };
    built.set(owner, namespace);
    return namespace;
  };
}

/** Two commands can meet in several namespaces, and are reported once. */
const clashes = new WeakSet<Command>();

function addCommand(commands: Map<string, Command>, name: string, command: Command, report: Report): void {
  const earlier = commands.get(name);
  if (!earlier) commands.set(name, command);
  else if (earlier !== command && !clashes.has(command)) {
    clashes.add(command);
    const fault = definedTwice(`the command ${mention(name)}`, earlier.span, command.span);
    refuse(report, { ...fault, help: "rename one, make one `private`, or import its file `as` an alias" });
  }
}

/**
 * A file's commands are named by the shortest chain of imports to it. Longer chains add names for them, but are
 * followed no further.
 */
function nameCommands(root: Namespace, namespaceOf: (unit: Unit) => Namespace, report: Report) {
  const commands = new Map<string, Command>();
  const homes = new Map<Module, Namespace>();
  const expanded = new Set<Namespace>();
  const queue = [{ prefix: "", namespace: root }];
  for (const { prefix, namespace } of queue) {
    for (const [name, command] of namespace.commands) addCommand(commands, prefix + name, command, report);
    if (expanded.has(namespace)) continue;
    expanded.add(namespace);
    for (const module of namespace.modules.filter((member) => !homes.has(member))) {
      homes.set(module, namespace);
      for (const [name, { node }] of module.commands) node.name = prefix + name;
    }
    for (const [alias, units] of namespace.aliases) {
      for (const unit of units) queue.push({ prefix: `${prefix}${alias}.`, namespace: namespaceOf(unit) });
    }
  }
  return { commands, homes };
}
