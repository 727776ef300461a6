// The walk goes through every branch once and joins the states afterwards. A variable keeps a few values side by side;
// past that they merge into unknown text with all their origins, so precision is lost but no flow is.
import {
  isSameText,
  type Origin,
  originsOf,
  Pattern,
  type Script,
  type ShellCommand,
  type ShellList,
  type SourceFile,
  type Text,
} from "../../../../language/mod.ts";
import { Call, isSameOrigin } from "../call.ts";
import type { ScriptRun, Site, Stream } from "../site.ts";

export const MAX_VALUES = 8;
/** Stands between the elements of an array, which is kept as one text. */
export const BETWEEN_ELEMENTS = "\x1f";

/** What a file descriptor leads to. */
export interface Channel {
  read?(): Text;
  write?(data: Text): void;
}

export interface State {
  readonly variables: Site["variables"];
  /** `$0`, then `$1` and on. */
  readonly parameters: readonly Text[];
  readonly directory: Text | undefined;
  readonly descriptors: ReadonlyMap<string, Channel>;
  /** The downloads that have passed a hash check on every way here. */
  readonly checked: readonly Origin[];
  /** The same if the last command succeeded, for a test of `$?`. */
  readonly checkedIfSucceeded?: readonly Origin[] | undefined;
  /** What has arrived from the network on some way here. */
  readonly received: readonly Origin[];
  readonly errexit: boolean;
  readonly pipefail: boolean;
  readonly xtrace?: boolean;
}

/** The state after success and after failure. One is absent if the command cannot end that way. */
export interface Outcome {
  readonly yes?: State | undefined;
  readonly no?: State | undefined;
}

/** What stays the same while one piece of code is walked. */
export interface Frame {
  readonly site: Site;
  readonly script: Script;
  /** The project's file that holds the script, if one does. */
  readonly file: SourceFile | undefined;
  readonly run: ScriptRun;
  readonly functions: Map<
    string,
    Pick<Frame, "script" | "file"> & { readonly body: ShellCommand; wasCalled?: boolean }
  >;
  readonly streams: Map<string, Stream>;
  /** The status is being tested, so `set -e` does not apply. */
  readonly tested: boolean;
  /** Where `exit`, `return`, `break` and `continue` leave their states. */
  readonly exits: Outcome[];
  readonly returns: Outcome[];
  readonly jumps: Outcome[];
  readonly walk: Walker;
}

/** The ways back into the walk, for words that hold commands and built-ins that run code. */
export interface Walker {
  command(command: ShellCommand, state: State, frame: Frame): Outcome;
  subshell(list: ShellList, state: State, frame: Frame): Outcome;
  code(run: ScriptRun, state: State, frame: Frame): Outcome;
}

export const either = (state: State | undefined): Outcome => ({ yes: state, no: state });

function joinValues(left: readonly Text[], right: readonly Text[], frame: Pick<Frame, "site">): readonly Text[] {
  if (left === right) return left;
  const values = [
    ...left,
    ...right.filter((value) => !left.some((other) => other === value || isSameText(other, value))),
  ];
  if (values.length === left.length) return left;
  if (values.length <= MAX_VALUES) return values;
  return [
    ...values.slice(0, MAX_VALUES - 1),
    frame.site.follower.scene.derive(values.slice(MAX_VALUES - 1), "is kept in a variable"),
  ];
}

/** Among a variable's values, the one that the script was started with. */
export const INHERITED: Text = new Pattern([]);

/** A name in lower case is taken to be the script's own, unless the script has read it from its environment. */
function withInherited(name: string, values: readonly Text[]): readonly Text[] {
  const isOwn = /[a-z]/.test(name) && !values.flatMap(originsOf).some((origin) => origin.name === name);
  return isOwn || values.includes(INHERITED) ? values : [...values, INHERITED];
}

function joinVariables(
  left: Site["variables"],
  right: Site["variables"],
  frame: Pick<Frame, "site">,
): Site["variables"] {
  if (left === right) return left;
  let joined: Map<string, readonly Text[]> | undefined;
  for (const name of new Set([...left.keys(), ...right.keys()])) {
    const [ours, theirs] = [left.get(name), right.get(name)];
    const values = ours && theirs ? joinValues(ours, theirs, frame) : withInherited(name, ours ?? theirs ?? []);
    if (values !== ours) (joined ??= new Map(left)).set(name, values);
  }
  return joined ?? left;
}

export function join(left: State | undefined, right: State | undefined, frame: Pick<Frame, "site">): State | undefined {
  if (!left || !right || left === right) return left ?? right;
  const variables = joinVariables(left.variables, right.variables, frame);
  if (left.checked === right.checked && left.received === right.received) return { ...left, variables };
  const checked = union(stillChecked(left, right), stillChecked(right, left));
  return { ...left, variables, checked, received: union(left.received, right.received) };
}

const has = (origins: readonly Origin[], origin: Origin): boolean => origins.some((each) => isSameOrigin(each, origin));

export function union(left: readonly Origin[], right: readonly Origin[]): readonly Origin[] {
  const added = left === right ? [] : right.filter((origin) => !has(left, origin));
  return added.length === 0 ? left : [...left, ...added];
}

/** A download needs no check on a way that did not make it. */
function stillChecked(own: State, other: State): Origin[] {
  return own.checked.filter(
    (origin) => has(other.checked, origin) || (has(own.received, origin) && !has(other.received, origin)),
  );
}

/** The state once the downloads in these texts have passed a check. */
export function withChecked(state: State, contents: readonly Text[]): State {
  const downloads = contents.flatMap(originsOf).filter(({ source }) => source === "network");
  return downloads.length === 0 ? state : { ...state, checked: union(state.checked, downloads) };
}

/** Fetching again undoes an earlier check. */
export function withReceived(state: State, origins: readonly Origin[]): State {
  if (origins.length === 0) return state;
  const checked = state.checked.filter((origin) => !has(origins, origin));
  return { ...state, checked, received: union(state.received, origins) };
}

export function joinOutcomes(outcomes: readonly Outcome[], frame: Pick<Frame, "site">): Outcome {
  let yes: State | undefined;
  let no: State | undefined;
  for (const outcome of outcomes) [yes, no] = [join(yes, outcome.yes, frame), join(no, outcome.no, frame)];
  return { yes, no };
}

/** The state whatever the status was. */
export function settle({ yes, no }: Outcome, frame: Frame): State | undefined {
  return join(yes, no, frame);
}

export function mapOutcome({ yes, no }: Outcome, change: (state: State) => State): Outcome {
  const changed = yes && change(yes);
  return { yes: changed, no: no === yes ? changed : no && change(no) };
}

export function assign(state: State, name: string, values: readonly Text[]): State {
  return { ...state, variables: new Map(state.variables).set(name, values) };
}

export function redirect(state: State, descriptor: string, channel: Channel): State {
  return { ...state, descriptors: new Map(state.descriptors).set(descriptor, channel) };
}

function inputOf(state: State): Text | undefined {
  return state.descriptors.get("0")?.read?.();
}

export function output(state: State, data: Text): void {
  state.descriptors.get("1")?.write?.(data);
}

/** A command as the table of programs sees it. What it vouches for and what it receives go to the two lists. */
export function callIn(
  state: State,
  frame: Frame,
  argv: readonly [string, ...Text[]],
  vouched: Text[] = [],
  received: Origin[] = [],
): Call {
  const [name, ...args] = argv;
  return new Call(name, args, inputOf(state), {
    ...frame.site,
    inScript: true,
    directory: state.directory,
    variables: state.variables,
    streams: frame.streams,
    verified: [...frame.site.verified, ...state.checked],
    vouch: (content) => void vouched.push(content),
    receive(content) {
      received.push(...originsOf(content));
      frame.site.receive?.(content);
    },
  });
}
