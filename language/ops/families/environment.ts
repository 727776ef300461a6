import { readsEnv, setsEnv } from "../../effect.ts";
import { holesOf, loneHole, mapHoles, Pattern, piecesOf, type Text } from "../../text.ts";
import { opFamily } from "../define_op.ts";
import { expandPath as expand, hidesVariables, variablesIn } from "../expand_path.ts";

const defineOp = opFamily("Environment");

const readsName = ({ name }: { readonly name: Text }) => [readsEnv(name)];

export const getEnv = defineOp("get_env", () => ({
  summary: "Give a variable as a program started now would see it, or empty text if it is unset.",
  example: `region = get_env "REGION"`,
  params: { name: "text" },
  result: "text",
  effects: readsName,
  model: ({ name }, context) => context.variable(name) ?? "",
}));

export const envDefault = defineOp("env_default", () => ({
  summary: "Give a variable, or FALLBACK if it is unset or empty.",
  example: `region = env_default "REGION" "eu-west-1"`,
  params: { name: "text", fallback: "text" },
  result: "text",
  effects: readsName,
  model({ name, fallback }, context) {
    const value = context.variable(name) ?? "";
    if (context.equals(value, "")) return fallback;
    return loneHole(value)
      ? mapHoles(value, (hole) => ({ ...hole, not: [...new Set([...(hole.not ?? []), ""])] }))
      : value;
  },
}));

export const envHas = defineOp("env_has", () => ({
  summary: "Whether a variable is set, even to empty text.",
  example: `given = env_has "REGION"`,
  params: { name: "text" },
  result: "bool",
  effects: readsName,
  model: ({ name }, context) => context.variable(name) !== undefined,
}));

export const setEnv = defineOp(["set_env", "export"], () => ({
  summary: "Set a variable for the rest of the run: later reads, `${NAME}` and programs.",
  example: `set_env "REGION" "eu-west-1"`,
  params: { name: "variable", value: "text" },
  effects: ({ name }) => [setsEnv(name)],
  model: ({ name, value }, context) => context.setVariable(name, value),
}));

export const unsetEnv = defineOp(["unset_env", "unset"], () => ({
  summary: "Hide a variable for the rest of the run. One that is already unset is fine.",
  example: `unset_env "REGION"`,
  params: { name: "variable" },
  effects: ({ name }) => [setsEnv(name)],
  model: ({ name }, context) => context.setVariable(name, undefined),
}));

export const expandPath = defineOp("expand_path", () => ({
  summary: "Put the home directory for a leading `~`, and each variable's value (or nothing) for its `$NAME`.",
  example: `config = expand_path "~/.config/app"`,
  params: { path: "text" },
  result: "text",
  keepsPlace: true,
  effects: ({ path }) => variablesIn(path).map(readsEnv),
  model({ path }, context) {
    const expanded = expand(path, context, (name) => context.variable(name));
    const [first] = piecesOf(path);
    const mayStartAtHome = typeof first === "object" ? !first.directory : first === "~" && holesOf(path).length > 0;
    if (mayStartAtHome) return context.derive([expanded]);
    const unknown = new Set(hidesVariables(path) ? holesOf(path) : []);
    return mapHoles(expanded, (hole) =>
      unknown.has(hole) && !hole.directory ? context.derive([new Pattern([hole])]) : hole,
    );
  },
}));
