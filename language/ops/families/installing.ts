import { type Effect, reads, spawns, writes } from "../../effect.ts";
import type { Host } from "../../host.ts";
import { concat, known, type Text } from "../../text.ts";
import { opFamily } from "../define_op.ts";
import { ensureLine, WRITE_ERRORS } from "../file_models.ts";
import { isOnPath, pathLine, shellRcPath, unknownFact } from "../host_facts.ts";
import { absoluteModel, baseNameModel, loosen } from "../path_models.ts";
import { joinPaths } from "../path_text.ts";
import { describesAbsentPackage, type PackageAction, packageCommand } from "../system_commands.ts";

const defineOp = opFamily("Installing");

export const pathContains = defineOp("path_contains", () => ({
  summary: "Whether DIR is an entry of the PATH, both made absolute and clean.",
  example: `listed = path_contains "/usr/bin"`,
  kind: "host",
  params: { dir: "path" },
  result: "bool",
  evaluate: ({ dir }, host) =>
    isOnPath(dir, host) ?? unknownFact(`path_contains ${dir}`, [host.fact("cwd")], { alphabet: "name", not: [""] }),
  model: ({ dir }, context) => isOnPath(dir, context) ?? context.either(),
}));

export const addToPath = defineOp("add_to_path", () => ({
  summary:
    "Add DIR to the PATH in the shell's start-up file, unless it is on the PATH. True if a line was added. On Windows it only prints advice.",
  example: `added = add_to_path "\${home_dir}/.local/bin"`,
  checks: false,
  params: { dir: "target" },
  result: "bool",
  raises: WRITE_ERRORS,
  effects(_, host) {
    const file = shellRcPath(host);
    return file === "" ? [] : [writes(file), reads(file)];
  },
  model({ dir }, context) {
    const file = shellRcPath(context);
    if (file === "" || (isOnPath(dir, context) ?? context.either())) return false;
    return ensureLine(file, pathLine(absoluteModel(dir, context), context), context);
  },
}));

export const linkIntoPath = defineOp("link_into_path", () => ({
  summary:
    "Link FILE into DIR under its own name (on Windows, copy it), replacing a file or link. Gives the link's path.",
  example: `link = link_into_path "tool.sh" "bin"`,
  params: { file: "target", dir: "target" },
  result: "text",
  raises: [...WRITE_ERRORS, "file_not_found"],
  // A copy reads its source; a link does not.
  effects: ({ file, dir }, host) => [writes(dir), ...(host.pathStyle() === "windows" ? [reads(file)] : [])],
  model({ file, dir }, context) {
    const link = loosen(joinPaths([dir, baseNameModel(file, context)], context.pathStyle()), context);
    context.makeDirectory(dir);
    if (context.madeKind(link) === "directory") context.fail("file_already_exists", concat(link, " is a directory"));
    if (context.pathStyle() === "windows") {
      context.expect(file, "file", "bad_value");
      context.copy(file, link, "file");
    } else context.makeLink(link, absoluteModel(file, context));
    return link;
  },
}));

const startsManager =
  (action: PackageAction) =>
  ({ name }: { readonly name: Text }, host: Host): Effect[] =>
    packageCommand(action, name, host)?.slice(0, 1).map(spawns) ?? [];

function packageChange(action: "install" | "uninstall", summary: string) {
  return defineOp(`pkg_${action}`, () => ({
    summary,
    example: `pkg_${action} "jq"`,
    params: { name: "package" },
    raises: ["shell_exit_nonzero", "shell_signal_killed", "bin_not_found"],
    effects: startsManager(action),
    model({ name }, context) {
      context.run(
        packageCommand(action, name, context) ??
          context.fail("bin_not_found", "no supported package manager is on the PATH"),
      );
    },
  }));
}

export const pkgInstall = packageChange(
  "install",
  "Install a package with the host's package manager, through `sudo` on Linux.",
);
export const pkgUninstall = packageChange(
  "uninstall",
  "Remove a package with the host's package manager, through `sudo` on Linux.",
);

export const pkgInstalled = defineOp("pkg_installed", () => ({
  summary:
    "Whether the package manager lists a package as installed. False for a removed one, or if the manager has no query.",
  example: `present = pkg_installed "jq"`,
  params: { name: "text" },
  result: "bool",
  effects: startsManager("query"),
  model({ name }, context) {
    const words = packageCommand("query", name, context);
    const query = words && context.run(words, { capture: true, tolerant: true });
    if (!query?.ok) return false;
    const output = known(query.output);
    return output === undefined ? words?.[0] !== "dpkg" || context.either() : !describesAbsentPackage(output);
  },
}));
