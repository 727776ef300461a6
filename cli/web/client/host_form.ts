import { field, h, select } from "./dom.ts";

export interface HostForm {
  readonly element: HTMLElement;
  /** The host that the fields describe, with the flags of `perch simulate`. An empty field is no obstacle. */
  value(): { readonly flags: readonly string[]; readonly fixture: object };
}

const LISTS = [
  ["--sim-have-bin", "Programs present", "git, make"],
  ["--sim-allow-host", "Hosts it can reach", "api.example, *.cdn.example"],
  ["--sim-fs-read", "Readable paths", "./src"],
  ["--sim-fs-write", "Writable paths", "./dist"],
] as const;

const SWITCHES = [
  ["--sim-env-only", "No other variables"],
  ["--sim-no-shell", "No shell"],
  ["--sim-no-subprocess", "No programs"],
  ["--sim-no-network", "No network"],
  ["--sim-no-write", "No writes"],
  ["--sim-no-terminal", "No terminal"],
] as const;

function choice(names: readonly string[]): HTMLSelectElement {
  return select([["", "any"], ...names.map((name) => [name, name] as const)]);
}

function given(flag: string, text: string): string[] {
  return text.trim() === "" ? [] : [`${flag}=${text}`];
}

function parseOracles(text: string): unknown {
  try {
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (cause) {
    throw new Error("The oracles are not valid JSON yet.", { cause });
  }
}

export function createHostForm(): HostForm {
  const os = choice(["linux", "darwin", "windows", "freebsd"]);
  const arch = choice(["amd64", "arm64", "386", "arm"]);
  const lists = LISTS.map(([flag, label, example]) => ({
    flag,
    label,
    input: h("input", { placeholder: `all; or ${example}`, spellcheck: "false" }),
  }));
  const switches = SWITCHES.map(([flag, label]) => ({ flag, label, input: h("input", { type: "checkbox" }) }));
  const variables = h("textarea", { rows: "2", placeholder: "NAME=value", spellcheck: "false" });
  const oracles = h("textarea", { rows: "2", placeholder: '{"exit_code": {"git push": 1}}', spellcheck: "false" });
  return {
    element: h(
      "fieldset",
      {},
      h("legend", {}, "The host"),
      h("div", { class: "pair" }, field("OS", os), field("Architecture", arch)),
      lists.map(({ label, input }) => field(label, input)),
      field("Variables", variables, "A name alone is set to something unknown."),
      h(
        "div",
        { class: "pair" },
        switches.map(({ label, input }) => field(label, input)),
      ),
      field("Oracles", oracles, "What programs, files and URLs answer."),
    ),
    value: () => ({
      flags: [
        ...given("--sim-os", os.value),
        ...given("--sim-arch", arch.value),
        ...lists.flatMap(({ flag, input }) => given(flag, input.value)),
        ...variables.value.split("\n").flatMap((line) => given("--sim-env", line)),
        ...switches.flatMap(({ flag, input }) => (input.checked ? flag : [])),
      ],
      fixture: { oracles: parseOracles(oracles.value) },
    }),
  };
}
