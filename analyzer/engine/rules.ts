// The policy of one analysed run, and its preflight.
import {
  concat,
  flagRestrictions,
  hasOwnHome,
  isProgramPath,
  known,
  loneHole,
  type Manifest,
  manifestRestriction,
  type Place,
  placeOf,
  placeText,
  type Restriction,
  type SourceFile,
  type TestSettings,
  type Text,
  withTestDirectories,
  type Word,
  type WordRequirement,
} from "../../language/mod.ts";
import { attempt } from "./attempt.ts";
import { requirePlatform } from "./calls.ts";
import { CWD } from "./cells.ts";
import { type Context, type Rules, within } from "./context.ts";
import { MISSING } from "./file_tree.ts";
import { nodeAt } from "./files.ts";
import {
  besideFile,
  describedPlace,
  describedProgram,
  hostFact,
  hostVariable,
  workingDirectory,
} from "./host_facts.ts";
import { dataKey } from "./identity.ts";
import { type State, withDoom } from "./state.ts";
import type { Trial } from "./trial.ts";
import { get } from "./trie.ts";
import { mergeTexts } from "./values.ts";
import type { Walk } from "./walk.ts";
import { wordText } from "./words.ts";

/** The operator's flags and the simulated host. */
export function outerLayers(walk: Walk): Restriction[] {
  const { host, start, scriptDirectory } = walk;
  const { flags = {} } = walk.settings;
  const locate = (path: string): Place => placeOf(path, start.style, start);
  const layers = flagRestrictions(flags, { locate, scriptDirectory: placeOf(scriptDirectory, start.style) });
  if (!host || !(host.denies.length > 0 || host.hosts || host.readRoots || host.writeRoots)) return layers;
  return [
    ...layers,
    {
      source: "host",
      denies: host.denies,
      hosts: host.hosts,
      read: host.readRoots?.map((path) => describedPlace(walk, path)),
      write: host.writeRoots?.map((path) => describedPlace(walk, path)),
    },
  ];
}

export interface FilledRules {
  readonly rules: Rules;
  readonly requirements: ReadonlyMap<WordRequirement, Restriction>;
}

/** One text for all that an expression may give, or `undefined` if it cannot be worked out. */
function onlyText(
  word: Pick<Word, "span">,
  state: State,
  context: Context,
  read: (trial: Trial) => Text,
): Text | undefined {
  const { span } = word;
  const { visit } = context.walk.frame;
  const { own } = visit;
  // An unmet requirement dooms the run, but its entries are filled all the same.
  const start = withDoom(state, false);
  const { survivors } = attempt<Text | undefined>({ span, op: "requires" }, start, context, read, () => undefined);
  // An entry that cannot be filled permits nothing, and is no error.
  visit.own = own;
  const texts = survivors.flatMap(({ trial, value }) => (trial.state.doomed || value === undefined ? [] : [value]));
  return texts.length > 0 ? mergeTexts(texts, { id: `merged:${span.start}`, span }) : undefined;
}

const hasOwnDirectory = (test: TestSettings | undefined): boolean => test?.keepCwd === false;
const ownKey = (test: TestSettings | undefined): string => `${hasOwnDirectory(test)} ${hasOwnHome(test)}`;

/** Fills the manifest in the state in which the invoked command starts. */
export function fillRules(
  manifest: Manifest,
  state: State,
  context: Context,
  test: TestSettings | undefined,
): FilledRules {
  const { fixedRules } = context.walk;
  const words = [...manifest.host, ...manifest.read, ...manifest.write];
  const isFixed =
    get(state.cells, CWD) === undefined &&
    words.every(
      ({ value }) =>
        value.kind === "literal" || (value.kind === "name" && isFixedName(value.name, state, context.walk)),
    );
  const filled = (isFixed ? fixedRules.get(ownKey(test)) : undefined) ?? fillAnew(manifest, state, context, test);
  if (isFixed) fixedRules.set(ownKey(test), filled);
  return filled;
}

function isFixedName(name: string, state: State, { program, slots }: Walk): boolean {
  return get(state.cells, slots.binding(name)) === undefined && program.globals.get(name)?.value.kind === "literal";
}

function fillAnew(manifest: Manifest, state: State, context: Context, test: TestSettings | undefined): FilledRules {
  const { walk } = context;
  const { others } = context.rules;
  const here = { span: walk.frame.activation.callee.span };
  const envOnly: Restriction = { source: "manifest", env: manifest.env.map(({ name }) => name) };
  const reading = within(context, {
    held: true,
    rules: { key: "filling", manifest: envOnly, testManifest: envOnly, others },
  });
  const directoryOf = (read: (trial: Trial) => Text): Place =>
    placeOf(onlyText(here, state, reading, read) ?? "", walk.start.style);
  const directory = directoryOf((trial) => placeText(workingDirectory(trial)));
  const texts = new Map<Word, Text | undefined>();
  for (const { value } of [...manifest.host, ...manifest.read, ...manifest.write])
    texts.set(
      value,
      onlyText(value, state, reading, (trial) => wordText(trial, value)),
    );
  const filling = {
    fill: (word: Word) => texts.get(word),
    locate: (path: Text) =>
      placeOf(path, /^[A-Za-z]:/.test(known(path) ?? "") && !walk.host?.os ? "windows" : walk.start.style, directory),
    locateBeside: (file: SourceFile, path: string) => besideFile(walk, file, path),
  };
  const filled = manifestRestriction(manifest, filling);
  const none = { ...manifest, bin: [], env: [], host: [], read: [], write: [] };
  const entries = (["host", "read", "write"] as const).flatMap((list) =>
    manifest[list]
      .filter(({ value }) => texts.get(value))
      .map((entry) => [entry, manifestRestriction({ ...none, [list]: [entry] }, filling)] as const),
  );
  const temporary = [
    directoryOf((trial) => hostFact(trial, "temp_dir")),
    ...(hasOwnDirectory(test) ? [walk.start] : []),
    ...(hasOwnHome(test) ? [directoryOf((trial) => hostFact(trial, "home_dir"))] : []),
  ];
  const signature = `${ownKey(test)}${dataKey([filled.hosts, filled.read, filled.write])}`;
  const rules = walk.rules.get(signature) ?? {
    key: String(walk.rules.size),
    manifest: filled,
    testManifest: withTestDirectories(filled, temporary),
    others,
  };
  walk.rules.set(signature, rules);
  return { rules, requirements: new Map(entries) };
}

function requireBin(trial: Trial, { name, span, hash, hashFile }: Manifest["bin"][number]): void {
  const isGone = isProgramPath(name) && nodeAt(trial, besideFile(trial.walk, span.file, name)).kinds === MISSING;
  const present = isGone ? false : describedProgram(trial, name);
  const details = { span, obstacle: { source: "host", need: { kind: "bin", name }, help: `install ${name}` } } as const;
  const unknowns = [{ kind: "program", name } as const];
  if (present === false)
    trial.stumble("requirement_unmet", `the required program "${name}" is not on this host`, details);
  else if (present === undefined)
    trial.mayFail("requirement_unmet", `the required program "${name}" may not be on this host`, {
      ...details,
      unknowns,
    });
  else if (hash ?? hashFile)
    trial.mayFail("requirement_unmet", `"${name}" may not match its pinned hash`, {
      span,
      unknowns: [{ kind: "host", name: `the hash of ${name}` }],
    });
}

export function preflight(trial: Trial, manifest: Manifest): void {
  requirePlatform(trial, "os", manifest.os, "the file");
  requirePlatform(trial, "arch", manifest.arch, "the file");
  if (trial.walk.host) for (const bin of manifest.bin) if (!bin.optional) requireBin(trial, bin);
  for (const { name, span } of manifest.env.filter(({ optional }) => !optional)) {
    const value = hostVariable(trial, name) ?? "";
    const hole = loneHole(value);
    if (hole && !hole.directory) trial.refine(hole, concat({ ...hole, not: [""] }));
    const obstacle = { source: "host", need: { kind: "env", name }, help: `set ${name}` } as const;
    if (value === "")
      trial.stumble("requirement_unmet", `the required variable ${name} is not set`, { span, obstacle });
  }
}
