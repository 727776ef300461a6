import {
  type Abstract,
  type Alphabet,
  type Derivation,
  type ErrorKind,
  type FactName,
  type FileKind,
  type HttpAnswer,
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
  type ModelContext,
} from "../../language/mod.ts";
import { CWD } from "../domain/locations.ts";
import { verifiedBy, verifiedByFinding } from "../domain/hash_checks.ts";
import { isMerged, mergeTexts, textOf } from "../domain/values.ts";
import { content, contentsAt, exists, expect, locate, madeKind, nodeAt } from "../host/files.ts";
import {
  besideFile,
  findProgram,
  hostAnswer,
  hostFact,
  pathStyle,
  platformName,
  wellKnownVariable,
} from "../host/host_facts.ts";
import { isPathChanged, searchPath, setVariable, variable } from "../host/variables.ts";
import { type Case, CASE_ENDED } from "../solver/case.ts";
import { independentOf } from "../solver/exposure.ts";
import { derive, storedIn, unknownsIn, verify } from "../solver/holes.ts";
import { equals, limit } from "../solver/refinement.ts";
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
import { runProgram, runScript } from "./program_runs.ts";
import { contact, request } from "./requests.ts";

/** The op call that a context belongs to. */
interface ModelledCall {
  readonly op: Op;
  readonly values: readonly Abstract[];
}

/** The `ModelContext` through which an op's model sees one case. */
export class OpContext implements ModelContext {
  private readonly current: Case;
  private readonly modelled: ModelledCall | undefined;

  constructor(current: Case, modelled?: ModelledCall) {
    this.current = current;
    this.modelled = modelled;
  }

  private unknowns() {
    const inArguments = unknownsIn(this.current, ...(this.modelled?.values ?? []));
    return inArguments.length > 0 || !this.current.analysis.preset.tracksUnknowns
      ? inArguments
      : [{ kind: "host", name: this.current.site.op } as const];
  }

  os(): string {
    return platformName(this.current, "os");
  }
  arch(): string {
    return platformName(this.current, "arch");
  }
  pathStyle(): PathStyle {
    return pathStyle(this.current);
  }
  fact(name: FactName): Text {
    return hostFact(this.current, name);
  }
  wellKnownVariable(name: string): Text {
    return wellKnownVariable(this.current, name);
  }
  searchPath(): Text {
    return searchPath(this.current);
  }
  findProgram(name: Text): Text | undefined {
    return findProgram(this.current, name, isPathChanged(this.current));
  }
  is(name: "admin" | "tty"): boolean {
    return hostAnswer(this.current, `is_${name}`, [{ kind: "host", name: `is_${name}` }]);
  }
  bundleSources(): readonly Text[] {
    const { analysis } = this.current;
    return analysis.program.bundle.map(({ span, path }) => placeText(besideFile(analysis, span.file, path)));
  }
  isBuilt(): boolean {
    return false;
  }
  clock(): undefined {
    return undefined;
  }

  either(): boolean {
    return this.current.either(this.unknowns());
  }
  equals(left: Text, right: Text): boolean {
    return equals(this.current, left, right);
  }
  found(text: Text, part: Text): void {
    verify(this.current, independentOf(this.current, verifiedBy(part, text), text));
    verify(this.current, independentOf(this.current, verifiedByFinding(text, part), part));
  }
  limit(text: Text, alphabet: Alphabet, nonEmpty?: boolean): void {
    limit(this.current, text, alphabet, nonEmpty);
  }
  derive(from: readonly Abstract[], how?: Derivation): Pattern {
    return derive(this.current, from, how, this.modelled?.op.decodes);
  }
  merge(texts: readonly Text[]): Text {
    return mergeTexts(texts, { id: this.current.holeId(), span: this.current.site.span });
  }

  fail(kind: ErrorKind, message: Text): never {
    if (kind === "user_fail" && this.current.context.handled === "none") this.print(message);
    return this.current.fail(kind, show(message), { text: kind === "user_fail" ? message : undefined });
  }
  mayFail(kind: ErrorKind, message: string): void {
    this.current.mayFail(kind, message, { unknowns: this.unknowns() });
  }
  confirm(question: Text): true {
    const { current } = this;
    const { host, settings } = current.analysis;
    this.print(question);
    if (settings.flags?.yes) return true;
    if (host.lacksTerminal) current.failAndRecover("not_confirmed", "there is no terminal to ask on; --yes answers it");
    else {
      const unknowns = [{ kind: "answer", name: show(question) }] as const;
      current.mayFail("not_confirmed", "the answer may be no, and is where there is no terminal", { unknowns });
    }
    return true;
  }
  exit(status: Text): never {
    if (!equals(this.current, status, "0"))
      this.current.fail("exit", `exits with status ${show(status)}`, { code: Number(known(status)) || undefined });
    this.current.exited = true;
    throw CASE_ENDED;
  }
  elapse(seconds: number | undefined): void {
    elapse(this.current, seconds);
  }
  print(text: Text): void {
    if (this.current.analysis.preset.tracksDataFlow && typeof text !== "string")
      this.current.emit({ kind: "print", data: text });
  }

  exists(path: Text, kind?: FileKind): boolean {
    const found = exists(this.current, path, kind);
    if (found && this.current.analysis.preset.tracksDataFlow) this.limit(path, "any", true);
    return found;
  }
  madeKind(path: Text): FileKind | "link" | undefined {
    return madeKind(this.current, path);
  }
  followLinks(directory: Text): Text[] {
    return followLinks(this.current, directory).map(placeText);
  }
  expect(path: Text, kind?: FileKind, wrongKind?: ErrorKind): void {
    expect(this.current, path, kind, wrongKind);
  }
  content(path: Text): Text {
    return content(this.current, path);
  }
  contentToHash(path: Text): Text {
    const { current } = this;
    if (!current.analysis.preset.tracksDataFlow) return this.content(path);
    // Whichever download the file holds is the one that is checked. One file of an archive does not speak for the rest.
    const place = locate(current, path);
    const contents = nodeAt(current, place).spread.length > 0 ? [] : contentsAt(current, place);
    return contents.length > 1 ? this.derive(contents) : this.content(path);
  }
  writeFile(path: Text, text: Text, options?: WriteOptions): void {
    writeFile(this.current, path, storedIn(this.current, path, text), options);
  }
  makeDirectory(path: Text, text?: Text): void {
    makeDirectory(this.current, path, text && storedIn(this.current, path, text));
  }
  makeLink(path: Text, target: Text): void {
    makeLink(this.current, path, target);
  }
  copy(from: Text, to: Text, kind?: FileKind): void {
    copy(this.current, from, to, kind);
  }
  remove(path: Text): void {
    remove(this.current, path);
  }
  setMode(path: Text, mode: number | undefined): void {
    // The op's mode follows its path.
    if (mode === undefined && isMerged(textOf(this.modelled?.values[1] ?? "")))
      this.current.emit({ kind: "lost-word", what: `the mode of \`${this.current.site.op}\`` });
    setMode(this.current, path, mode);
  }
  makeTemp(kind: FileKind, prefix: Text): Text {
    return makeTemp(this.current, kind, prefix);
  }
  changeDirectory(path: Text): void {
    this.current.write(CWD, placeText(locate(this.current, path)));
  }

  variable(name: Text): Text | undefined {
    const value = variable(this.current, name);
    // On an unknown host a variable may be unset. Its hole covers that as empty text, which only a predicate tells apart.
    const mayBeUnset =
      !this.current.analysis.host.isDescribed &&
      this.modelled?.op.result === "bool" &&
      loneHole(value ?? "") !== undefined;
    return mayBeUnset && this.current.either() ? undefined : value;
  }
  setVariable(name: Text, value: Text | undefined): void {
    setVariable(this.current, name, value);
  }

  run(argv: readonly Text[], options?: RunOptions): RunResult {
    return runProgram(this.current, argv, options);
  }
  runScript(script: Text, options?: RunOptions): RunResult {
    return runScript(this.current, script, options);
  }
  request(asked: Request): HttpAnswer {
    return request(this.current, asked);
  }
  contact(host: Text): Text {
    return contact(this.current, host);
  }
}
