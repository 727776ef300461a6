// A trial's machine as a host file. All that it says is true; what is withheld it leaves out.
import { basename, dirname, join, resolve } from "node:path";
import { machineOf } from "../../interpreter/mod.ts";
import type { HostFile } from "../../simulator/mod.ts";
import { answers, FAILING_STATUS, type Stage, stubOutput } from "./stage.ts";
import type { Trial } from "./trial.ts";
import { DIRECTORIES, FILES, HOST_NAMES, STUBS } from "./words.ts";

/** Names that a program may use and that no machine has at the start. */
const NEVER_THERE = [
  "new",
  "mix",
  "copy",
  "pack",
  "pack.gz",
  "link",
  "link.txt",
  "par1.txt",
  "par2.txt",
  "n0.txt",
  "n1.txt",
  "n2.txt",
  "n3.txt",
  "n7.txt",
];

function fileTable({ machine, source, library, args }: Trial, work: string): Record<string, boolean> {
  const present = new Set<string>();
  for (const path of [".", "../home", "../tmp", ...machine.files, ...machine.directories]) {
    for (let place = resolve(work, path); place.startsWith(dirname(work)); place = dirname(place)) present.add(place);
  }
  const named = [...FILES, ...DIRECTORIES, ...NEVER_THERE];
  const asked = [".", ...DIRECTORIES].flatMap((base) => named.map((path) => resolve(work, base, path)));
  const all = [...present, ...asked, resolve(work, "../tmp/t.txt")];
  // The table says what the program can ask about, which keeps it short.
  const written = `${source} ${library} ${args.join(" ")}`.replaceAll("n${n}.txt", NEVER_THERE.join(" "));
  return Object.fromEntries(
    all
      .filter((path) => written.includes(basename(path)) || !/\.|mix|pack|copy|link/.test(basename(path)))
      .map((path) => [path, present.has(path)]),
  );
}

export function describeMachine(trial: Trial, stage: Stage): HostFile {
  const { machine, withheld } = trial;
  const tells = (what: Trial["withheld"][number]): boolean => !withheld.includes(what);
  const work = join(stage.root, "work");
  const { os, arch } = machineOf(process.platform, process.arch);
  // A variable whose value is not told is taken to be set to something, so an empty one is always told.
  const env = Object.entries(stage.environment(machine)).map(([name, value]) => [
    name,
    tells("values") || value === "" ? value : null,
  ]);
  const urls = HOST_NAMES.flatMap((name) =>
    Object.entries(answers(stage.port)).map(([route, answer]) => [`http://${name}:${stage.port}${route}`, answer]),
  );
  const files = Object.entries(tells("files") ? fileTable(trial, work) : {});
  const fromWork = ([path, exists]: [string, boolean]) =>
    path.startsWith(`${work}/`) ? [[path.slice(work.length + 1), exists]] : [];
  return {
    ...(tells("os") && { os, arch }),
    ...(tells("cwd") && { cwd: work }),
    ...(tells("variables") && { env: Object.fromEntries(env), env_only: true }),
    ...(tells("programs") && { bins: [...machine.bins, "bash"] }),
    ...(machine.hosts && { network: [...machine.hosts] }),
    ...Object.fromEntries(machine.denies.map((capability) => [`no_${capability}`, true])),
    oracles: {
      file_exists: Object.fromEntries(tells("cwd") ? files : files.flatMap(fromWork)),
      exit_code: Object.fromEntries(STUBS.map((name) => [`${name} bad`, FAILING_STATUS])),
      shell_output: Object.fromEntries(
        tells("outputs") ? STUBS.flatMap((name) => [name, `${name} get`].map((line) => [line, stubOutput(name)])) : [],
      ),
      http: Object.fromEntries(tells("http") ? urls : []),
    },
  };
}
