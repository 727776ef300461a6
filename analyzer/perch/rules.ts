// The policy of one analysed run, and its preflight.
import {
  allRequirements,
  concat,
  fileScope,
  flagRestrictions,
  globalsAt,
  hasOwnHome,
  isProgramPath,
  known,
  loneHole,
  type Manifest,
  manifestRestriction,
  type Place,
  placeOf,
  placeText,
  type Requirements,
  type Restriction,
  type SourceFile,
  type TestSettings,
  type Text,
  withTestDirectories,
  type Word,
  type WordRequirement,
} from "../../language/mod.ts";
import { MISSING } from "../domain/file_tree.ts";
import { dataKey } from "../domain/identity.ts";
import { CWD } from "../domain/locations.ts";
import { type State, valueAt, withRecovery } from "../domain/state.ts";
import { mergeTexts } from "../domain/values.ts";
import { type Callee } from "../facts.ts";
import { nodeAt } from "../host/files.ts";
import {
  besideFile,
  describedPlace,
  describedProgram,
  hostFact,
  hostVariable,
  workingDirectory,
} from "../host/host_facts.ts";
import { envFileText, PROJECT, projectId } from "../host/surroundings.ts";
import type { Analysis } from "../solver/analysis.ts";
import type { Case } from "../solver/case.ts";
import { splitCases } from "../solver/case_splitting.ts";
import { type Context, type RootOf, within } from "../solver/context.ts";
import { requirePlatform } from "./calls.ts";
import type { FilledRules } from "./tables.ts";
import { wordText } from "./words.ts";

/** The operator's flags and the simulated host. */
export function outerLayers(analysis: Analysis): Restriction[] {
  const { host, start, scriptDirectory } = analysis;
  const { flags = {} } = analysis.settings;
  const locate = (path: string): Place => placeOf(path, start.style, start);
  const layers = flagRestrictions(flags, { locate, scriptDirectory: () => placeOf(scriptDirectory, start.style) });
  if (!host.restriction) return layers;
  const { denies, hosts, readRoots, writeRoots } = host.restriction;
  return [
    ...layers,
    {
      source: "host",
      denies,
      hosts,
      read: readRoots?.map((path) => describedPlace(analysis, path)),
      write: writeRoots?.map((path) => describedPlace(analysis, path)),
    },
  ];
}

/** One text for all that an expression may give, or `undefined` if it cannot be worked out. */
function onlyText(
  word: Pick<Word, "span">,
  state: State,
  context: Context,
  read: (current: Case) => Text,
): Text | undefined {
  const { span } = word;
  const { visit } = context.analysis.frame;
  const { own } = visit;
  // The run fails on an unmet requirement, but its entries are filled all the same.
  const start = withRecovery(state, false);
  const { feasible } = splitCases<Text | undefined>({ span, op: "requires" }, start, context, read, () => undefined);
  // An entry that cannot be filled permits nothing, and is no error.
  visit.own = own;
  const texts = feasible.flatMap(({ current, value }) =>
    current.state.recovering || value === undefined ? [] : [value],
  );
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
  const { fixedRules } = context.analysis.perch;
  const isFixedEntry = ({ value }: WordRequirement): boolean =>
    value.kind === "literal" || (value.kind === "name" && isFixedName(value, state, context.analysis));
  const isFixed =
    valueAt(state, CWD) === undefined &&
    valueAt(state, PROJECT) === undefined &&
    [manifest.host, manifest.read, manifest.write].every((entries) => entries.every(isFixedEntry));
  const filled = (isFixed ? fixedRules.get(ownKey(test)) : undefined) ?? fillAnew(manifest, state, context, test);
  if (isFixed) fixedRules.set(ownKey(test), filled);
  return filled;
}

function isFixedName({ name, span }: Word & { kind: "name" }, state: State, { program, locations }: Analysis): boolean {
  const global = globalsAt(program, span).get(name);
  return valueAt(state, locations.binding(name)) === undefined && global?.value.kind === "literal" && !global.isDefault;
}

/** Where relative roots lie if the invoked command starts in `directory`. Those of other projects do not move with it. */
function rootsAt(directory: Place, state: State, analysis: Analysis): RootOf {
  const invoked = valueAt(state, PROJECT)?.alternatives[0];
  return (file) => {
    const { project } = fileScope(analysis.program, file);
    if ((project && projectId(analysis, project)) === invoked) return directory;
    return project ? besideFile(analysis, project.file, project.path) : analysis.start;
  };
}

/** `roots` says where relative roots lie, given the working directory. */
export function fillAnew(
  manifest: Manifest,
  state: State,
  context: Context,
  test: TestSettings | undefined,
  roots: (directory: Place) => RootOf = (directory) => rootsAt(directory, state, context.analysis),
): FilledRules {
  const { analysis } = context;
  const { others } = context.rules;
  const here = { span: analysis.frame.activation.callee.span };
  const envOnly: Restriction = {
    source: "manifest",
    env: [...(context.rules.manifest?.env ?? []), ...manifest.env.map(({ name }) => name)],
  };
  const reading = within(context, {
    underManifest: true,
    rules: { key: "filling", manifest: envOnly, testManifest: envOnly, others },
  });
  const directoryOf = (read: (current: Case) => Text): Place =>
    placeOf(onlyText(here, state, reading, read) ?? "", analysis.start.style);
  const directory = directoryOf((current) => placeText(workingDirectory(current)));
  const rootOf = roots(directory);
  const texts = new Map<Word, Text | undefined>();
  for (const { value } of [...manifest.host, ...manifest.read, ...manifest.write])
    texts.set(
      value,
      onlyText(value, state, reading, (current) => wordText(current, value)),
    );
  const filling = {
    fill: (word: Word) => texts.get(word),
    locate: (path: Text, file: SourceFile) =>
      placeOf(
        path,
        /^[A-Za-z]:/.test(known(path) ?? "") && !analysis.host.os ? "windows" : analysis.start.style,
        rootOf(file),
      ),
    locateBeside: (file: SourceFile, path: string) => besideFile(analysis, file, path),
  };
  const filled = manifestRestriction(manifest, filling);
  const none = { ...manifest, bin: [], env: [], host: [], read: [], write: [] };
  const entries = (["host", "read", "write"] as const).flatMap((list) =>
    manifest[list]
      .filter(({ value }) => texts.get(value))
      .map((entry) => [entry, manifestRestriction({ ...none, [list]: [entry] }, filling)] as const),
  );
  const temporary = [
    directoryOf((current) => hostFact(current, "temp_dir")),
    ...(hasOwnDirectory(test) ? [analysis.start] : []),
    ...(hasOwnHome(test) ? [directoryOf((current) => hostFact(current, "home_dir"))] : []),
  ];
  // The blocks of commands are filled later, from the same roots.
  const later =
    allRequirements(analysis.program) === analysis.program.manifest
      ? []
      : [manifest.blocks, directory, valueAt(state, PROJECT)?.alternatives];
  const signature = `${ownKey(test)}${dataKey([filled.hosts, filled.read, filled.write, later])}`;
  const rules = analysis.perch.rules.get(signature) ?? {
    key: String(analysis.perch.rules.size),
    manifest: filled,
    testManifest: withTestDirectories(filled, temporary),
    others,
    rootOf,
  };
  analysis.perch.rules.set(signature, rules);
  return { rules, requirements: new Map(entries) };
}

function requireBin(current: Case, { name, span, hash, hashFile }: Manifest["bin"][number], block: Requirements): void {
  const isGone =
    isProgramPath(name) && nodeAt(current, besideFile(current.analysis, span.file, name)).kinds === MISSING;
  const folders = [
    ...(block.command ? block.manifest.path : []),
    ...fileScope(current.analysis.program, span.file).paths,
  ];
  const described = isGone ? false : describedProgram(current, name);
  const present = described === false && folders.length > 0 && !isProgramPath(name) ? undefined : described;
  const details = { span, obstacle: { source: "host", need: { kind: "bin", name }, help: `install ${name}` } } as const;
  const unknowns = [{ kind: "program", name } as const];
  if (present === false)
    current.failAndRecover("requirement_unmet", `the required program "${name}" is not on this host`, details);
  else if (present === undefined)
    current.mayFail("requirement_unmet", `the required program "${name}" may not be on this host`, {
      ...details,
      unknowns,
    });
  else if (hash ?? hashFile)
    current.mayFail("requirement_unmet", `"${name}" may not match its pinned hash`, {
      span,
      unknowns: [{ kind: "host", name: `the hash of ${name}` }],
    });
}

export function preflight(current: Case, block: Requirements, invoked: Callee): void {
  const { manifest, command } = block;
  requirePlatform(current, "os", manifest.os, command?.name ?? "the file");
  requirePlatform(current, "arch", manifest.arch, command?.name ?? "the file");
  if (current.analysis.host.isDescribed)
    for (const bin of manifest.bin) if (!bin.optional) requireBin(current, bin, block);
  for (const { name, span } of manifest.env.filter(({ optional }) => !optional)) {
    const value = hostVariable(current, name) ?? "";
    const owner = command ?? invoked;
    const inFiles = [fileScope(current.analysis.program, span.file), ...(owner.kind === "template" ? [] : [owner])];
    if (envFileText(current) !== undefined || inFiles.some(({ envFiles }) => envFiles?.length)) {
      const unknowns = [{ kind: "env", name } as const];
      if (value === "")
        current.mayFail("requirement_unmet", `an env file must set the required variable ${name}`, { span, unknowns });
      continue;
    }
    const hole = loneHole(value);
    if (hole && !hole.directory) current.refine(hole, concat({ ...hole, not: [""] }));
    const obstacle = { source: "host", need: { kind: "env", name }, help: `set ${name}` } as const;
    if (value === "")
      current.failAndRecover("requirement_unmet", `the required variable ${name} is not set`, { span, obstacle });
  }
}
