import {
  concat,
  connectsTo,
  connectsToHost,
  copyWith,
  type Effect,
  joinTexts,
  known,
  mapHoles,
  mayBeEmpty,
  originsOf,
  piecesOf,
  type Place,
  reads,
  removes,
  show,
  type Source,
  type SourceFile,
  splitText,
  type Text,
  writes,
} from "../../../language/mod.ts";
import { holdsDigest } from "../../domain/checksum_samples.ts";
import { asPartial } from "../../domain/hash_checks.ts";
import { isMerged } from "../../domain/values.ts";
import type { Conduct } from "../../program_facts.ts";
import { MAX_CONTENTS, MAX_CONTENT_PIECES } from "../../solver/limits.ts";
import { afterProgram } from "./checksum_edits.ts";
import { holdsDownload, SECRET_OUTPUT, SOCKET } from "./origins.ts";
import type { Need, ProgramContext, SimulatedFiles, StoreOptions, Sweep } from "./context.ts";
import { type ScriptRun, type Site, siteWith } from "./site.ts";
import type { ProgramTraits } from "./traits.ts";
import { cut, isAmong, joinPath, literal } from "./words.ts";

/** Their output may be only a part of their input. */
const SELECTING_FILTERS = "head tail cut sed awk gawk grep egrep fgrep strings uniq dd";

/** What a program does. It gives the standard output, or nothing if that holds nothing worth following. */
export interface Behaviour {
  (call: Call): Text | undefined | void;
  traits?: ProgramTraits;
}

/** Behaviours by the names that share them, written with blanks between. */
export type Table = Readonly<Record<string, Behaviour>>;

const STANDARD_INPUT = "- /dev/stdin /dev/fd/0 /proc/self/fd/0";
const STANDARD_OUTPUT = "- /dev/stdout /dev/fd/1";
const NO_FILES = "/dev/null /dev/zero /dev/random /dev/urandom /dev/tty /dev/stderr NUL nul";

export const isStandardInput = (path: Text): boolean => isAmong(literal(path), STANDARD_INPUT);
/** No file has the empty name, so whatever is done to it fails. */
const isNoName = (path: Text): boolean => known(path) === "";
const isStandardOutput = (path: Text): boolean => isAmong(literal(path), STANDARD_OUTPUT);

/** One start of a program, with the methods by which its model says what it does. */
export class Call {
  readonly name: string;
  readonly args: readonly Text[];
  readonly input: Text | undefined;
  readonly site: Site;
  readonly context: ProgramContext;
  /** The arguments as they were given, before a model took off a subcommand or rewrote an option. */
  readonly #given: readonly Text[];

  constructor(name: string, args: readonly Text[], input: Text | undefined, site: Site, given = args) {
    this.#given = given;
    this.name = name;
    this.args = args;
    this.input = input;
    this.site = site;
    this.context = site.follower.context;
  }

  /** The program's name as a message shows it. */
  get label(): string {
    return `\`${this.name}\``;
  }

  get isLocal(): boolean {
    return this.site.realm === "local";
  }

  /** Only a simulation of this machine has them. Their methods take resolved paths. */
  get files(): SimulatedFiles | undefined {
    return this.isLocal ? this.context.files : undefined;
  }

  /** The same program with other arguments, or in another directory. */
  with(args: readonly Text[], directory?: Text): Call {
    const site = directory === undefined ? this.site : siteWith(this.site, { directory: this.resolve(directory) });
    return new Call(this.name, args, this.input, site, this.#given);
  }

  /** The same program, which hands these variables to what it starts. */
  withVariables(settings: readonly (readonly [name: Text, value: Text])[]): Call {
    const variables = new Map(this.site.variables);
    for (const [name, value] of settings) {
      variables.set(literal(name), [value]);
      this.context.emit({ kind: "variable", name, value });
    }
    return new Call(this.name, this.args, this.input, siteWith(this.site, { variables }), this.#given);
  }

  /** The program's other end, on another machine or in a container, where only these variables are set. */
  elsewhere(realm: "remote" | "container", variables: Site["variables"] = new Map()): Call {
    return new Call(
      this.name,
      this.args,
      this.input,
      siteWith(this.site, { realm, isDirect: false, directory: undefined, variables, shellVariable: undefined }),
      this.#given,
    );
  }

  resolve(path: Text): Text {
    return joinPath(this.site.directory, path);
  }

  locate(path: Text): Place {
    return this.context.locate(this.resolve(path));
  }

  /** Where the program runs, or the user's home or temporary directory. */
  directory(name: "cwd" | "home_dir" | "temp_dir"): Text {
    const usual = this.context.directory(name);
    return name === "cwd" && this.site.directory !== undefined ? joinPath(usual, this.site.directory) : usual;
  }

  effect(effect: Effect): void {
    if (this.isLocal) this.context.effect(this.site.inScript ? copyWith(effect, { inScript: true }) : effect);
  }

  /** One spelling for all the paths that open a descriptor. */
  #plainly(path: Text): Text {
    const plain = this.isLocal && path !== "-" ? this.site.follower.plainPath?.(this.resolve(path)) : undefined;
    return typeof plain === "string" && plain.startsWith("/dev/fd/") ? plain : path;
  }

  /** Every text that the file may hold, without counting as a read. */
  peek(given: Text, isFile = false): readonly Text[] {
    const path = this.#plainly(given);
    if (isStandardInput(path)) return [this.input ?? ""];
    const stream = this.site.follower.stream(literal(path));
    if (stream !== undefined) return [typeof stream === "function" ? "" : stream];
    if (isNoName(path) || isAmong(literal(path), NO_FILES)) return [""];
    this.site.follower.hasReadFiles = true;
    return this.context.contents(this.#stored(this.#withGlobs(path)), isFile);
  }

  /** `*` stands for any name, and `**` for all that lies beneath. */
  #withGlobs(path: Text): Text {
    if (!piecesOf(path).some((piece) => typeof piece === "string" && piece.includes("*"))) return path;
    const [above = "", beneath] = splitText(path, /(?<=^|\/)\*\*(?=\/|$)/);
    if (beneath !== undefined) return this.#withGlobs(above === "" ? "." : above);
    const [first = "", ...rest] = splitText(path, /\*+/);
    if (rest.length === 0) return path;
    const name = mapHoles(this.context.unknown("host", "glob"), (hole) => ({ ...hole, alphabet: "name" }));
    return concat(first, ...rest.flatMap((part) => [name, part]));
  }

  /** Another machine's files are kept apart, under a root that no rule knows. */
  #stored(path: Text): Text {
    return this.isLocal ? this.resolve(path) : concat(`/${this.site.realm}:/`, this.resolve(path));
  }

  #isFile(path: Text): boolean {
    const name = literal(path);
    return (
      !isNoName(path) &&
      !isStandardInput(path) &&
      !isStandardOutput(path) &&
      !isAmong(name, NO_FILES) &&
      !name.startsWith("/dev/fd/")
    );
  }

  read(path: Text): Text {
    if (this.#isFile(path)) this.effect(reads(this.resolve(path)));
    else if (isNoName(path)) this.files?.readsNoName();
    const contents = this.peek(path);
    // A hash check covers whichever download the file holds, so downloads are kept together as one text.
    const areDownloads = contents.some(holdsDownload);
    const content =
      areDownloads || contents.length > MAX_CONTENTS ? joinTexts(contents, "\n") : this.context.choose(contents);
    return piecesOf(content).length > MAX_CONTENT_PIECES
      ? this.context.derive([content], `is read by ${this.label}`)
      : content;
  }

  /** The program fails unless the path is there, though it need not read it. */
  needs(path: Text, need: Need = {}): void {
    if (this.#isFile(path)) this.files?.needs(this.resolve(path), need);
    else if (isNoName(path) && !need.isDirectory) this.refuses("is given an empty name");
  }

  /** The same program after it has changed to this directory, which it cannot do without. */
  inside(directory: Text | undefined): Call {
    if (directory === undefined) return this;
    this.needs(directory, { isDirectory: true });
    return this.with(this.args, directory);
  }

  /** The program fails on its arguments alone. `why` continues a sentence that begins with its name. */
  refuses(why: string): void {
    this.files?.refuses(`${this.label} ${why}`);
  }

  /** Works on each operand. A failure on one does not keep the program from the others. */
  forEach<Operand, Result>(operands: readonly Operand[], step: (operand: Operand) => Result): Result[] {
    const files = operands.length > 1 ? this.files : undefined;
    return files ? files.goesPastFailures(operands.map((operand) => () => step(operand))) : operands.map(step);
  }

  /** Works on each operand, and does the `rest` even if it has failed on some. Gives the output of the rest. */
  afterEach(operands: readonly Text[], step: (operand: Text) => unknown, rest: () => Text): Text {
    return (
      this.forEach([...operands, undefined], (operand) => (operand === undefined ? rest() : void step(operand))).at(
        -1,
      ) ?? ""
    );
  }

  /** The files one after another, or the standard input if there are none. */
  readAll(paths: readonly Text[]): Text {
    if (paths.length === 0) return this.input ?? "";
    return joinTexts(
      this.forEach(paths, (path) => this.read(path)),
      "\n",
    );
  }

  /** Gives the content back if the path is the standard output. */
  write(given: Text, content: Text, options?: StoreOptions): Text {
    const path = this.#plainly(given);
    if (isStandardOutput(path)) return content;
    const stream = this.site.follower.stream(literal(path), true);
    if (typeof stream === "function") stream(content);
    if (!this.#isFile(path)) return "";
    if (!this.isLocal) return this.#writeElsewhere(path, content);
    if (!options?.beneath) this.files?.saves(this.resolve(path), options?.source);
    this.touch(path);
    this.context.store(this.resolve(path), content, options);
    return "";
  }

  /** What is stored on another machine is not followed, but may harm that machine. */
  #writeElsewhere(path: Text, content: Text): "" {
    const effect = { ...writes(path), place: this.context.locate(this.resolve(path)) };
    if (this.site.realm === "remote") this.context.emit({ kind: "store", effect, content });
    return "";
  }

  /** Creates or changes a file or directory without putting content there. */
  touch(path: Text): void {
    if (!isNoName(path)) this.effect(writes(this.resolve(path)));
  }

  /** `mode` is undefined if its bits are not known. */
  setMode(path: Text, mode: number | undefined): void {
    const effect = { ...writes(this.resolve(path)), place: this.locate(path) };
    if (this.site.realm !== "container") this.context.emit({ kind: "chmod", effect, mode });
  }

  /** From here on, the path leads to the target. */
  link(path: Text, target: Text): void {
    this.touch(path);
    if (this.isLocal) this.context.link(this.resolve(path), target);
  }

  /** A file name that no other call gives. */
  randomName(): Text {
    return this.context.freshName();
  }

  /** Whether the run may have put a file of this name anywhere. Much cheaper than `peek`. */
  mayHaveStored(name: string): boolean {
    return this.context.mayHaveStored(name);
  }

  /** Records that this content is verified if the program succeeds. `expected` is the hash that it looks for. */
  verifyOnSuccess(content: Text, expected: Text = ""): void {
    // Wherever it stands, such an option makes the program succeed without a look at the content.
    if (!this.args.some((arg) => /^--(?:h|he|help?|vers(?:i|ion?)?)$/.test(literal(arg))))
      this.site.follower.verifyOnSuccess(content, expected);
  }

  /** Creates a directory, or leaves the one that is there. */
  makeDirectory(path: Text): void {
    this.touch(path);
  }

  /** A package manager installs this package, so a program of its name may be there afterwards. */
  installs(name: Text): void {
    if (this.isLocal) this.context.emit({ kind: "install", name });
  }

  /** The table cannot say all that this start reads, writes, runs or contacts. */
  unknownReach(): void {
    if (this.isLocal) this.context.emit({ kind: "unknown-reach", name: this.name });
    this.exposeTo(this.args);
  }

  /** The program may make anything of its input, of these words and of any file. */
  exposeTo(words: readonly Text[]): void {
    const { follower, variables } = this.site;
    const texts = variables.size === 0 ? words : words.concat(...variables.values());
    follower.exposeTo?.(this.input ?? "", texts, () => {
      const paths = words.map((word) => cut(word, "=")[1] ?? word).filter((path) => !show(path).startsWith("-"));
      return paths.flatMap((path) => this.peek(path));
    });
  }

  /** A file that lies beneath the scanned file's directory, unless the run has replaced it. */
  projectFile(path: Text): SourceFile | undefined {
    return this.isLocal ? this.context.projectScript(this.resolve(path)) : undefined;
  }

  /** A path beneath the user's home directory. */
  inHome(path: Text): Text {
    const [usual, moved] = [this.context.directory("home_dir"), this.givenVariable("HOME")];
    // If the script has set the variable, a wrapper such as `sudo` may set it back.
    const mayBeReset = moved !== undefined && this.site.depth > 1 && !this.site.variables.has("HOME");
    return concat(mayBeReset ? this.context.choose([moved, usual]) : (moved ?? usual), "/", path);
  }

  remove(path: Text): void {
    if (!isNoName(path)) this.effect(removes(this.resolve(path)));
  }

  /** The program removes entries beneath the directory that its arguments do not name. */
  sweep(directory: Text, sweep: Sweep): void {
    this.files?.maySweep(this.resolve(directory), sweep);
  }

  wipe(path: Text, verb: string): void {
    if (this.site.realm === "container" || isNoName(path)) return;
    this.context.emit({
      kind: "wipe",
      path,
      place: this.context.locate(this.resolve(path)),
      verb: `${this.label} ${verb}`,
    });
  }

  /** Makes a request, and gives the answer. */
  fetch(url: Text): Text {
    this.effect(connectsTo(url));
    this.send(url, "url", url);
    return this.receive(url);
  }

  /** Data that arrives from this address. */
  receive(address: Text): Text {
    const content = this.context.unknown("network", show(address));
    this.context.emit({ kind: "receive", address, content });

    return content;
  }

  /** Uses the network, at an address that the program's own settings give. */
  goOnline(): void {
    this.effect({ kind: "connect" });
  }

  /** Contacts a host without a URL. */
  contact(host: Text, port?: Text): void {
    this.effect(connectsToHost(host, port));
    this.send(host, "dns", host);
  }

  /** Opens a raw connection, sends the data, and gives what arrives. Without a host, it listens. */
  socket(host: Text | undefined, port: Text | undefined, data: Text | undefined): Text {
    if (host === undefined) this.goOnline();
    else this.contact(host, port);
    if (data !== undefined) this.send(host ?? "whoever connects", "body", data);
    return this.context.unknown("network", `${SOCKET}${show(host ?? "*")}:${show(port ?? "*")}`);
  }

  send(to: Text, channel: "url" | "body" | "dns", data: Text): void {
    if (typeof data !== "string") this.context.emit({ kind: "send", to, channel, data });
  }

  sendHeader(to: Text, header: Text, data: Text): void {
    if (typeof data !== "string") this.context.emit({ kind: "send", to, channel: "header", header, data });
  }

  /** `what` continues a sentence that begins with the program's name. */
  conduct(conduct: Conduct, what: string): void {
    const isContained = this.site.realm === "container" && !isAmong(conduct, "serves-shell skips-tls changes-remote");
    if (!isContained)
      this.context.emit({ kind: "conduct", conduct, what: `${this.label} ${what}`, argv: [this.name, ...this.#given] });
  }

  /** Whether the program does harm depends on these words, so it must be said if the analysis has lost one. */
  hingesOn(role: string, ...words: readonly (Text | undefined)[]): void {
    if (words.some((word) => word !== undefined && isMerged(word)))
      this.context.emit({ kind: "lost-word", what: `the ${role} of ${this.label}` });
  }

  opaque(what: string): void {
    this.context.emit({ kind: "opaque", what });
  }

  /** Text runs in a language that the scan does not read. `path` is the file or module that holds it. */
  code(code: Text, form: "inline" | "stream" = "inline", path?: Text): void {
    this.context.emit({ kind: "code", code, runner: this.label, form, ...(path === undefined ? {} : { path }) });
  }

  /** Starts another program, which inherits the standard input. */
  start(argv: readonly Text[], site: Partial<Site> = {}, input = this.input): Text {
    if (argv.length === 0) return "";
    return this.site.follower.program(argv, input, siteWith(this.site, { ...site, depth: this.site.depth + 1 }));
  }

  /** Hands text to a shell. */
  shell(code: Text, run: Partial<ScriptRun> = {}, site: Partial<Site> = {}): Text {
    return this.site.follower.script(
      { code, runner: this.label, form: "inline", input: this.input, ...run },
      siteWith(this.site, { ...site, depth: this.site.depth + 1 }),
    );
  }

  /** Unknown text that enters here. */
  unknown(source: Source, name: string): Text {
    return this.context.unknown(source, name);
  }

  /** Unknown text made from these, with `note` as a step in their traces. */
  derive(from: readonly Text[], note: string): Text {
    return afterProgram(this.name, this.args, from, this.context.derive(this.#withOwnWork(from), note));
  }

  /** A program that may know a download can print its hash in place of what it was given. */
  #withOwnWork(from: readonly Text[]): readonly Text[] {
    return this.site.follower.mayKnowDownload ? [...from, this.output()] : from;
  }

  /** Output that is the program's own. */
  output(): Text {
    return this.context.unknown("program", this.name);
  }

  /** Output that is made from these texts. */
  transform(...from: readonly Text[]): Text {
    if (from.every((text) => originsOf(text).length === 0)) return this.output();
    const whole = this.derive(from, `goes through ${this.label}`);
    const derived = isAmong(this.name, SELECTING_FILTERS) ? asPartial(whole) : whole;
    // A program may add blanks to any text. Those of a checksum line show in its sample.
    return holdsDigest(derived) ? mapHoles(derived, (hole) => ({ ...hole, alphabet: "word" })) : derived;
  }

  /** Output that was hidden in this text. */
  decode(from: Text): ReturnType<ProgramContext["derive"]> {
    const source = known(from) === undefined ? from : concat(from, this.context.unknown("literal", "encoded text"));
    const output = this.context.derive(this.#withOwnWork([source]), `is decoded by ${this.label}`, { decoded: true });
    const edited = afterProgram(this.name, this.args, [source], output);
    return typeof edited === "string" ? output : edited;
  }

  /** Output that comes from a key store. */
  secret(command = this.name): Text {
    return this.context.unknown("program", `${SECRET_OUTPUT}\`${command}\``);
  }

  /** A variable as the program sees it. */
  variable(name: string): Text {
    return this.site.variables.get(name)?.[0] ?? this.site.shellVariable?.(name) ?? this.context.variable(name);
  }

  /** What a wrapper, a script or the `.perch` file has set, as opposed to the host. */
  setByFile(name: string): Text | undefined {
    if (this.site.variables.size === 0 && !this.context.mayHaveSet(name)) return undefined;
    return this.givenVariable(name) ?? (this.isLocal ? this.context.ownVariable(name) : undefined);
  }

  /** The same for a path, unless it may be empty and so leave the program to its default. */
  pathSetByFile(name: string): Text | undefined {
    const path = this.setByFile(name);
    if (path === undefined || !mayBeEmpty(path)) return path;
    return known(path) === "" ? undefined : this.context.choose([path, undefined]);
  }

  /** What a wrapper or a script has set, as opposed to perch and the host. The name is one of the table's own. */
  givenVariable(name: string): Text | undefined {
    const { variables, shellVariable } = this.site;
    return variables.get(name)?.[0] ?? (this.context.mayHaveSet(name) ? shellVariable?.(name) : undefined);
  }
}
