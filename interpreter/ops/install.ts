// Ops that put programs on the PATH or call the system's package manager.
import { basename, join } from "node:path";
import {
  type ArgumentsOf,
  describesAbsentPackage,
  isOnPath,
  onLink,
  ops,
  packageCommand,
  pathLine,
  PerchError,
  reads,
  shellRcPath,
  show,
  writes,
} from "../../language/mod.ts";
import { implement, type Implementation, type OpContext } from "../handler.ts";
import { ensureLine } from "./contents.ts";
import { copyFile } from "./copy.ts";
import { makeDirectory, placeLink } from "./disk/mod.ts";
import { absolutePath } from "./entries.ts";

async function addToPath({ dir: directory }: ArgumentsOf<typeof ops.addToPath>, context: OpContext): Promise<boolean> {
  const { host, stdout } = context;
  if (isOnPath(directory, host)) return false;
  const absolute = absolutePath(context, directory);
  if (host.os() === "windows") {
    await stdout.write(`Add ${absolute} to your PATH under Settings, "Edit environment variables for your account".\n`);
    return false;
  }
  const file = show(shellRcPath(host));
  if (!(await ensureLine(context, file, show(pathLine(directory, host))))) return false;
  await stdout.write(`Added ${absolute} to the PATH in ${file}. Open a new shell to use it.\n`);
  return true;
}

async function linkIntoPath(
  { file, dir: directory }: ArgumentsOf<typeof ops.linkIntoPath>,
  context: OpContext,
): Promise<string> {
  const original = absolutePath(context, file);
  const shown = join(directory, basename(original));
  const link = context.resolve(shown, { onLink: true });
  // A link to itself would take the file's place.
  if (link === context.resolve(original, { onLink: true }) || link === context.resolve(original)) return shown;
  if (context.host.os() === "windows") {
    context.permit(writes(link), reads(original));
    await copyFile(context.resolve(original), context.resolve(link), context.signal);
  } else {
    context.permit(onLink(writes(link)));
    makeDirectory(context.resolve(directory));
    placeLink(original, link);
  }
  return shown;
}

async function managePackage(context: OpContext, action: "install" | "uninstall", name: string): Promise<void> {
  const command = packageCommand(action, name, context.host);
  if (!command)
    throw new PerchError("bin_not_found", `Cannot ${action} "${name}": no known package manager is on the PATH`);
  await context.run(command.map(show));
}

async function isInstalled({ name }: ArgumentsOf<typeof ops.pkgInstalled>, context: OpContext): Promise<boolean> {
  const command = packageCommand("query", name, context.host);
  if (!command) return false;
  const { ok, output } = await context.run(command.map(show), {
    stdout: "capture",
    stderr: "drop",
    noInput: true,
    tolerant: true,
  });
  return ok && !describesAbsentPackage(output);
}

export const INSTALL_HANDLERS: readonly Implementation[] = [
  implement(ops.addToPath, addToPath),
  implement(ops.linkIntoPath, linkIntoPath),
  implement(ops.pkgInstall, ({ name }, context) => managePackage(context, "install", name)),
  implement(ops.pkgUninstall, ({ name }, context) => managePackage(context, "uninstall", name)),
  implement(ops.pkgInstalled, isInstalled),
];
