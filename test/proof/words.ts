// The vocabulary of generated programs. It is small, so that statements meet on the same files, names and programs.
//
// It also keeps programs inside their folder and within a simulation's assumptions. Each binding holds one sort of value,
// and a path is built only from the pools below: `p` is a file, `d` a directory, `tool` a program, `w` a piece of a script.
// A path's last name says what kind it is, except `mix`, which no host has at the start and a run may make into anything.
// Nothing of the host's is moved or linked there, since that does not show what kind of path it is.
import fc from "fast-check";

export type Gen<Item = string> = fc.Arbitrary<Item>;

export const pick = <const Item>(...items: Item[]): Gen<Item> => fc.constantFrom(...items);

/** One of the choices, each as likely as its weight. */
export function weighted<Item>(...choices: (readonly [number, Gen<Item>])[]): Gen<Item> {
  const present = choices.filter(([weight]) => weight > 0);
  return fc.oneof({ withCrossShrink: true }, ...present.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}

export const anyOf = <Item>(...choices: Gen<Item>[]): Gen<Item> => fc.oneof(...choices);

export function sometimes<Item, Absent>(percent: number, item: Gen<Item>, absent: Absent): Gen<Item | Absent> {
  return weighted<Item | Absent>([100 - percent, fc.constant(absent)], [percent, item]);
}

export type Lines = readonly string[];

export const joined = (...parts: Gen<Lines>[]): Gen<Lines> => fc.tuple(...parts).map((all) => all.flat());
export const one = (item: Gen): Gen<Lines> => item.map((each) => [each]);
export const maybe = (percent: number, item: Gen): Gen<Lines> => sometimes(percent, one(item), []);

/** A template with a generated text in each gap. `%{x}` stands for perch's `${x}`. */
export function line(fixed: TemplateStringsArray, ...gaps: (Gen | string)[]): Gen {
  const parts = gaps.map((gap) => (typeof gap === "string" ? fc.constant(gap) : gap));
  return fc.tuple(...parts).map((texts) => fixed.raw.map((piece, index) => piece + (texts[index] ?? "")).join(""));
}

/** The last six are those that ops start. A run's PATH holds only stubs, so it cannot find the real ones. */
export const STUBS = ["alpha", "beta", "gamma", "zsh", "apt", "apt-get", "dpkg", "sudo", "pgrep", "pkill"] as const;
export const VARIABLES = ["STAGE", "REGION", "API_TOKEN"] as const;
export const HOST_NAMES = ["127.0.0.1", "localhost"] as const;
export const DIRECTORIES = ["d1", "d2", "d1/sub"] as const;
export const FILES = ["a.txt", "b.txt", "d1/a.txt", "d1/sub/c.txt", "d2/b.txt", "../up.txt", "../home/h.txt"] as const;
const ROUTES = ["ok", "json", "missing", "broken", "hop", "loop", "other", "same", "lost", "drop"] as const;

/** `@ROOT@` is the trial's folder and `@PORT@` its server's port. The run starts in `@ROOT@/work`. */
export const fixedFile = weighted(
  [12, pick(...FILES)],
  [3, pick("./a.txt", "d1/../b.txt", "@ROOT@/work/a.txt", "new/n.txt")],
  [1, pick("d1//a.txt", "d1/./sub/c.txt", "../work/b.txt", "new/../a.txt", "new/sub/c.txt")],
);
export const fixedDirectory = weighted(
  [6, pick(...DIRECTORIES)],
  [2, pick("new", "@ROOT@/work/d1", "d2/", "new/sub", ".")],
);

export const file = weighted(
  [12, line`"${fixedFile}"`],
  [3, pick('"%{p}"', '"%{d}/a.txt"', '"%{OUT}/b.txt"')],
  [1, pick('"%{home}/h.txt"', '"%{script_dir}/a.txt"', '"%{temp_dir}/t.txt"', '"%{cwd}/b.txt"', '"n%{n}.txt"')],
  [1, pick('"mix"', '"mix/a.txt"', '"mix"', '"mix/a.txt"', '""', '"link.txt"', '"link/a.txt"')],
);
export const directory = weighted(
  [10, line`"${fixedDirectory}"`],
  [2, pick('"%{d}"', "OUT")],
  [1, pick('"mix"', '"mix"', '""', '"link"')],
);

export const fixedText = pick(
  "one",
  "two",
  "",
  "7",
  "prod",
  "a,b",
  "1.2.0",
  "false",
  " x ",
  "é",
  "0",
  "-1.5",
  "[1]",
  "a\\nb",
);
export const text = weighted(
  [5, line`"${fixedText}"`],
  [5, pick('"%{s}"', '"%{u}"', "s", '"%{s}-%{u}"', '"%{n}"', '"%{s}"')],
  [1, pick('"%{STAGE}"', '"%{REGION}"', '"%{API_TOKEN}"', '"%{os}"', '"%{Shared}"', '"%{nowhere}"')],
  [1, pick("items", '"%{items}"', '"%{err.kind}"', '"%{p}"', '"%{u}%{STAGE}"')],
);
export const number = weighted(
  [6, pick("0", "1", "2", "7")],
  [4, pick("n", '"%{n}"')],
  [1, pick("s", "s", "-1", "0.5")],
);
export const textName = pick("s", "u");
export const variable = pick(...VARIABLES);

export const fixedUrl = line`http://${weighted([3, pick(HOST_NAMES[0])], [1, pick(HOST_NAMES[1])])}:@PORT@/${weighted([3, pick("ok")], [4, pick(...ROUTES)])}`;
export const url = weighted([6, line`"${fixedUrl}"`], [1, pick('"%{url}"')]);

export const stub = weighted([8, pick("alpha", "beta")], [2, pick("gamma")], [1, pick("zsh")]);
/** A stub fails if its one argument is `bad`. */
export const commandLine = line`${stub}${weighted([5, pick("", " get")], [1, pick(" bad")])}`;
export const scriptPiece = pick("one", "get", "a b", "x; beta", "x > b.txt");
