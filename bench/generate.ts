// Deterministic .perch files for the benchmarks, among them one that reads like a real project.

export type Lines = readonly (string | Lines)[];
/** File names and their texts. `commands.perch` is the one to load. */
export type Files = Readonly<Record<string, string>>;

export const only = (source: string): Files => ({ "commands.perch": source });

const SERVICES = ["api", "web", "worker", "billing", "search", "auth"];

function flatten(lines: Lines): string[] {
  return lines.flatMap((line) => (typeof line === "string" ? [line] : flatten(line)));
}

export function block(head: string, ...body: Lines): string[] {
  return [head, ...flatten(body).map((line) => `    ${line}`), "end"];
}

export function text(...lines: Lines): string {
  return `${flatten(lines).join("\n")}\n`;
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function arg(name: string, type: string, fallback?: string): string[] {
  return block(`arg ${name}`, `type ${type}`, fallback ? `default ${fallback}` : [], `description "The ${name}"`);
}

export function command(name: string, ...body: Lines): string[] {
  return block(`command ${name}`, block("do", body));
}

const PREAMBLE = flatten([
  ['name "generated"', 'about "A generated project"', 'version "1.0.0"', ""],
  ['BUILD_DIR = "./build"', "verbose = true", ""],
  [block("requires", 'bin "git"', 'bin "make"', 'host "api.example.com"', 'read "./src"', 'write "./build"'), ""],
  [block("template ensure_out", arg("path", "string"), block("do", 'mkdir "${path}"')), ""],
  [block("template announce", arg("what", "string"), block("do", 'print "==> ${what}"')), ""],
  [block("command noop", 'description "Do nothing"', block("do", 'x = upper "a"')), ""],
]);

type Pick = <Item>(items: readonly Item[]) => Item;
type StepMaker = (service: string, name: string, pick: Pick) => Lines;

const STEPS: readonly StepMaker[] = [
  (service) => [`print "Working on ${service} for \${target}"`],
  (service) => [`# prepare the ${service} output`, `ensure_out "./build/${service}"`],
  (service, name) => [`${name} = git rev-parse --short HEAD`, `print "${service} at \${${name}}"`],
  (service, name) => [`${name} = upper "\${target}"`, `write_file "./build/${service}.txt" "\${${name}}"`],
  (service, _, pick) => block(`if os == "${pick(["linux", "darwin"])}"`, `make -C ./src/${service} -j4`),
  (service) => block("if verbose", block("if jobs > 2", `print "${service}: \${jobs} jobs"`)),
  (service) => block('with_env "GOOS=${target}"', `make -C ./src/${service} OUT=\${BUILD_DIR}/${service}`),
  (service, name) => [
    `${name} = http_get "https://api.example.com/${service}"`,
    `${name}_id = json_get "\${${name}}" ".id"`,
  ],
  (service, name) => [`${name} = glob "./src/${service}/*.c"`, block(`for_each "\${${name}}" f`, 'print "${f}"')],
  (service) => [`shell "git log --oneline -5 -- src/${service}"`],
  (service) => ["try", `    git diff --quiet -- src/${service}`, "rescue", '    print "dirty: ${err.message}"', "end"],
];

/** A project of about `size` lines. Only `noop` is safe to run; `all` calls every `release_…` command. */
export function project(size: number, seed = 1): string {
  let state = seed;
  const below = (limit: number) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
  const pick: Pick = (items) => items[below(items.length)]!;
  const helpers: string[] = [];
  const releases: string[] = [];
  const callHelper: StepMaker = () => [`${pick(helpers)} "-target=linux"`];
  const lines = [...PREAMBLE];
  for (let index = 0; index === 0 || lines.length + releases.length + 6 < size; index++) {
    const service = pick(SERVICES);
    // Only releases call other commands, so the depth of calls is the same at any size.
    const isRelease = index % 4 === 3;
    const name = `${isRelease ? "release" : pick(["build", "lint", "pack"])}_${service}_${index}`;
    const body = times(4 + below(6), (at) => pick(isRelease ? [...STEPS, callHelper] : STEPS)(service, `v${at}`, pick));
    if (isRelease) body.push(callHelper(service, "", pick));
    (isRelease ? releases : helpers).push(name);
    const args = [arg("target", "string", '"linux"'), arg("jobs", "int", "4")];
    lines.push(...block(`command ${name}`, `description "Step ${index} for ${service}"`, args, block("do", body)), "");
  }
  return text(
    lines,
    block("command all", 'description "Release everything"', block("do", releases.length > 0 ? releases : helpers)),
  );
}

/** Twenty lines, with a command that does nothing. */
export function small(): string {
  return text(
    ['name "small"', 'about "A small project"', ""],
    [block("command noop", 'description "Do nothing"', block("do", 'x = upper "a"')), ""],
    block("command greet", arg("who", "string"), block("do", 'print "hello ${who}"', 'print "goodbye"')),
  );
}

export function smallTests(count: number): string {
  return text(
    times(count, (at) =>
      block(`command test_${at}`, "test", block("do", `x = upper "a${at}"`, `assert_eq x "A${at}"`)),
    ),
  );
}

export function longLoop(count: number): Files {
  return {
    "items.txt": text(times(count, (at) => `item${at}`)),
    "commands.perch": text(
      command("all", 'items = read_file "items.txt"', block("for_each items item", "x = upper item")),
    ),
  };
}
