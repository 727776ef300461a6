import { field, h, select } from "./dom.ts";

export interface HostForm {
  readonly element: HTMLElement;
  /** The host file that the fields describe. An empty field is no obstacle. */
  value(): Record<string, unknown>;
}

const LISTS = [
  ["bins", "Programs present", "git, make"],
  ["network", "Hosts it can reach", "api.example, *.cdn.example"],
  ["fs_read", "Readable paths", "./src"],
  ["fs_write", "Writable paths", "./dist"],
] as const;

const SWITCHES = [
  ["env_only", "No other variables"],
  ["no_shell", "No shell"],
  ["no_subprocess", "No programs"],
  ["no_network", "No network"],
  ["no_write", "No writes"],
] as const;

function choice(names: readonly string[]): HTMLSelectElement {
  return select([["", "any"], ...names.map((name) => [name, name] as const)]);
}

function variablesIn(text: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  return Object.fromEntries(
    lines.map((line) => line.split("=")).map(([name = "", ...value]) => [name.trim(), value.join("=")]),
  );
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
  const lists = LISTS.map(([key, label, example]) => ({
    key,
    label,
    input: h("input", { placeholder: `all; or ${example}`, spellcheck: "false" }),
  }));
  const switches = SWITCHES.map(([key, label]) => ({ key, label, input: h("input", { type: "checkbox" }) }));
  const variables = h("textarea", { rows: "2", placeholder: "NAME=value", spellcheck: "false" });
  const oracles = h("textarea", { rows: "2", placeholder: '{"exit_code": {"git push": 1}}', spellcheck: "false" });
  return {
    element: h(
      "fieldset",
      {},
      h("legend", {}, "The host"),
      h("div", { class: "pair" }, field("OS", os), field("Architecture", arch)),
      lists.map(({ label, input }) => field(label, input)),
      field("Variables", variables),
      h(
        "div",
        { class: "pair" },
        switches.map(({ label, input }) => field(label, input)),
      ),
      field("Oracles", oracles, "What programs, files and URLs answer."),
    ),
    value: () => ({
      os: os.value || undefined,
      arch: arch.value || undefined,
      env: variablesIn(variables.value),
      oracles: parseOracles(oracles.value),
      ...Object.fromEntries(switches.map(({ key, input }) => [key, input.checked])),
      ...Object.fromEntries(
        lists.map(({ key, input }) => [
          key,
          input.value.trim() === ""
            ? undefined
            : input.value
                .split(",")
                .map((item) => item.trim())
                .filter(Boolean),
        ]),
      ),
    }),
  };
}
