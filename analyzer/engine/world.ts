import {
  type HttpAnswer,
  type Abstract,
  type Alphabet,
  type Derivation,
  type ErrorKind,
  type FactName,
  type FileKind,
  known,
  loneHole,
  type Op,
  type PathStyle,
  type Pattern,
  placeText,
  type Request,
  type RunOptions,
  type RunResult,
  show,
  type Text,
  type World,
} from "../../language/mod.ts";
import { CWD } from "./cells.ts";
import { elapse } from "./clock.ts";
import {
  copy,
  followLinks,
  makeDirectory,
  makeLink,
  makeTemp,
  remove,
  setMode,
  writeFile,
  type WriteOptions,
} from "./file_changes.ts";
import { content, contentsAt, exists, expect, locate, madeKind, nodeAt } from "./files.ts";
import { derive, storedIn, unknownsIn } from "./holes.ts";
import {
  besideFile,
  findProgram,
  hostAnswer,
  hostFact,
  pathStyle,
  platformName,
  wellKnownVariable,
} from "./host_facts.ts";
import { equals, limit } from "./narrowing.ts";
import { runProgram, runScript } from "./programs.ts";
import { contact, request } from "./requests.ts";
import { ENDED, type Trial } from "./trial.ts";
import { isPathChanged, searchPath, setVariable, variable } from "./variables.ts";

/** The op call that a world serves. */
interface Served {
  readonly op: Op;
  readonly values: readonly Abstract[];
}

/** Presents one trial to an op of the catalogue. */
export class AbstractWorld implements World {
  private readonly trial: Trial;
  private readonly served: Served | undefined;

  constructor(trial: Trial, served?: Served) {
    this.trial = trial;
    this.served = served;
  }

  private unknowns() {
    const inArguments = unknownsIn(this.trial, ...(this.served?.values ?? []));
    return inArguments.length > 0 || !this.trial.walk.host
      ? inArguments
      : [{ kind: "host", name: this.trial.site.op } as const];
  }

  os(): string {
    return platformName(this.trial, "os");
  }
  arch(): string {
    return platformName(this.trial, "arch");
  }
  pathStyle(): PathStyle {
    return pathStyle(this.trial);
  }
  fact(name: FactName): Text {
    return hostFact(this.trial, name);
  }
  wellKnownVariable(name: string): Text {
    return wellKnownVariable(this.trial, name);
  }
  searchPath(): Text {
    return searchPath(this.trial);
  }
  findProgram(name: Text): Text | undefined {
    return findProgram(this.trial, name, isPathChanged(this.trial));
  }
  is(name: "admin" | "tty"): boolean {
    return hostAnswer(this.trial, `is_${name}`, [{ kind: "host", name: `is_${name}` }]);
  }
  bundleSources(): readonly Text[] {
    const { walk } = this.trial;
    return walk.program.bundle.map(({ span, path }) => placeText(besideFile(walk, span.file, path)));
  }
  isBuilt(): boolean {
    return false;
  }
  clock(): undefined {
    return undefined;
  }

  either(): boolean {
    return this.trial.either(this.unknowns());
  }
  equals(left: Text, right: Text): boolean {
    return equals(this.trial, left, right);
  }
  limit(text: Text, alphabet: Alphabet, nonEmpty?: boolean): void {
    limit(this.trial, text, alphabet, nonEmpty);
  }
  derive(from: readonly Abstract[], how?: Derivation): Pattern {
    return derive(this.trial, from, how, this.served?.op.decodes);
  }

  fail(kind: ErrorKind, message: Text): never {
    if (kind === "user_fail" && this.trial.context.handled === "none") this.print(message);
    return this.trial.fail(kind, show(message), { text: kind === "user_fail" ? message : undefined });
  }
  mayFail(kind: ErrorKind, message: string): void {
    this.trial.mayFail(kind, message, { unknowns: this.unknowns() });
  }
  exit(status: Text): never {
    if (!equals(this.trial, status, "0"))
      this.trial.fail("exit", `exits with status ${show(status)}`, { code: Number(known(status)) || undefined });
    this.trial.exited = true;
    throw ENDED;
  }
  elapse(seconds: number | undefined): void {
    elapse(this.trial, seconds);
  }
  print(text: Text): void {
    if (this.trial.walk.settings.followPrograms && typeof text !== "string")
      this.trial.emit({ kind: "print", data: text });
  }

  exists(path: Text, kind?: FileKind): boolean {
    const found = exists(this.trial, path, kind);
    if (found && this.trial.walk.settings.followPrograms) this.limit(path, "any", true);
    return found;
  }
  madeKind(path: Text): FileKind | "link" | undefined {
    return madeKind(this.trial, path);
  }
  followLinks(directory: Text): Text[] {
    return followLinks(this.trial, directory).map(placeText);
  }
  expect(path: Text, kind?: FileKind, wrongKind?: ErrorKind): void {
    expect(this.trial, path, kind, wrongKind);
  }
  content(path: Text): Text {
    return content(this.trial, path);
  }
  contentToHash(path: Text): Text {
    const { trial } = this;
    if (!trial.walk.settings.followPrograms) return this.content(path);
    // Whichever download the file holds is the one that is checked. One file of an archive does not speak for the rest.
    const place = locate(trial, path);
    const contents = nodeAt(trial, place).spread.length > 0 ? [] : contentsAt(trial, place);
    return contents.length > 1 ? this.derive(contents) : this.content(path);
  }
  writeFile(path: Text, text: Text, options?: WriteOptions): void {
    writeFile(this.trial, path, storedIn(this.trial, path, text), options);
  }
  makeDirectory(path: Text, text?: Text): void {
    makeDirectory(this.trial, path, text && storedIn(this.trial, path, text));
  }
  makeLink(path: Text, target: Text): void {
    makeLink(this.trial, path, target);
  }
  copy(from: Text, to: Text, kind?: FileKind): void {
    copy(this.trial, from, to, kind);
  }
  remove(path: Text): void {
    remove(this.trial, path);
  }
  setMode(path: Text, mode: number | undefined): void {
    setMode(this.trial, path, mode);
  }
  makeTemp(kind: FileKind, prefix: Text): Text {
    return makeTemp(this.trial, kind, prefix);
  }
  changeDirectory(path: Text): void {
    this.trial.write(CWD, placeText(locate(this.trial, path)));
  }

  variable(name: Text): Text | undefined {
    const value = variable(this.trial, name);
    // On an unknown host a variable may be unset. Its hole covers that as empty text, which only a predicate tells apart.
    const mayBeUnset =
      !this.trial.walk.host && this.served?.op.result === "bool" && loneHole(value ?? "") !== undefined;
    return mayBeUnset && this.trial.either() ? undefined : value;
  }
  setVariable(name: Text, value: Text | undefined): void {
    setVariable(this.trial, name, value);
  }

  run(argv: readonly Text[], options?: RunOptions): RunResult {
    return runProgram(this.trial, argv, options);
  }
  runScript(script: Text, options?: RunOptions): RunResult {
    return runScript(this.trial, script, options);
  }
  request(asked: Request): HttpAnswer {
    return request(this.trial, asked);
  }
  contact(host: Text): Text {
    return contact(this.trial, host);
  }
}
