// The form of a host file, and the check of one against it.
import * as v from "valibot";
import { nearNames } from "../language/mod.ts";

/** A host file, a flag or a scenario that cannot be used. */
export class HostError extends Error {
  readonly help: string | undefined;

  constructor(message: string, help?: string) {
    super(message);
    this.help = help;
  }
}

const isPlainObject = (input: unknown): boolean => typeof input === "object" && input !== null && !Array.isArray(input);

function hostSchema() {
  const text = v.string("text");
  const name = v.pipe(text, v.nonEmpty("text that is not empty"));
  const bool = v.boolean("true or false");
  const names = v.array(name, "a list");
  const whole = (low: number, high: number) => {
    const wanted = `a whole number from ${low} to ${high}`;
    return v.pipe(v.number(wanted), v.integer(wanted), v.minValue(low, wanted), v.maxValue(high, wanted));
  };
  // valibot's own object schema also accepts a list.
  const anObject = v.custom<Record<string, unknown>>(isPlainObject, "an object");
  const table = <Item extends v.GenericSchema>(item: Item) => v.pipe(anObject, v.record(v.string(), item));
  const fields = <Entries extends v.ObjectEntries>(entries: Entries) =>
    v.pipe(
      anObject,
      v.transform((input): unknown => input),
      v.strictObject(entries, Object.keys(entries).join(" ")),
    );
  const env = v.optional(table(v.nullable(v.string("text, or null for a value that is not known"))));
  const answer = fields({ status: v.optional(whole(100, 599)), body: v.optional(text), redirect: v.optional(name) });
  const oracles = fields({
    file_exists: v.optional(table(bool)),
    has_bin: v.optional(table(bool)),
    shell_output: v.optional(table(text)),
    exit_code: v.optional(table(whole(0, 255))),
    http: v.optional(table(answer)),
  });
  return fields({
    base: v.optional(name),
    os: v.optional(name),
    arch: v.optional(name),
    cwd: v.optional(v.pipe(text, v.regex(/^([A-Za-z]:)?[\\/]/, "an absolute path"))),
    env,
    env_only: v.optional(bool),
    fs_read: v.optional(names),
    fs_write: v.optional(names),
    bins: v.optional(names),
    network: v.optional(names),
    no_shell: v.optional(bool),
    no_subprocess: v.optional(bool),
    no_network: v.optional(bool),
    no_write: v.optional(bool),
    no_terminal: v.optional(bool),
    oracles: v.optional(oracles),
    scenarios: v.optional(v.array(fields({ name, env, overrides: v.optional(oracles) }), "a list")),
  });
}

export type HostFile = v.InferOutput<ReturnType<typeof hostSchema>>;
export type OracleTables = NonNullable<HostFile["oracles"]>;

function placeOf(issue: v.BaseIssue<unknown>): string {
  const step = (key: unknown): string =>
    typeof key === "string" && /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return (issue.path ?? [])
    .map(({ key }) => step(key))
    .join("")
    .replace(/^\./, "");
}

function errorOf(issue: v.BaseIssue<unknown>, label: string): HostError {
  const place = placeOf(issue);
  const problem = (what: string, help?: string) => new HostError(`cannot use the host file ${label}: ${what}`, help);
  if (issue.type !== "strict_object")
    return problem(`${place === "" ? "it" : `\`${place}\``} must be ${issue.message}`);
  if (issue.expected !== "never") return problem(`\`${place}\` is missing`);
  const keys = issue.message.split(" ");
  const [near] = nearNames(String(issue.path?.at(-1)?.key), keys);
  return problem(
    `\`${place}\` is not a known key`,
    `${near ? `did you mean \`${near}\`? ` : ""}the keys here are ${keys.join(", ")}`,
  );
}

/** Checks parsed JSON. The `HostError` names the first key that is unknown or has the wrong type. */
export function checkHostFile(json: unknown, label: string): HostFile {
  const result = v.safeParse(hostSchema(), json, { abortEarly: true });
  if (!result.success) throw errorOf(result.issues[0], label);
  const seen = new Set<string>();
  for (const { name } of result.output.scenarios ?? []) {
    if (seen.has(name)) throw new HostError(`cannot use the host file ${label}: two scenarios are named "${name}"`);
    seen.add(name);
  }
  return result.output;
}
