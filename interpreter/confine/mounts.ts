// The file system that a confined program sees, as bubblewrap's arguments.
import { existsSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import { realPath } from "../real_path.ts";
import { isBeneath, type Limits } from "./mechanism.ts";

const TEMP = "/tmp";
/** Programs count on these being there. In the sealed root they need no mount of their own. */
const EXPECTED_FOLDERS = ["/run", TEMP];

export type View = Limits & { readonly cwd: string };

/** `sealed` is an empty folder that holds other mounts and takes no writes. */
type Kind = "read" | "write" | "scratch" | "sealed" | "proc" | "dev";
type Mounts = Map<string, Kind>;

const shortestFirst = (left: string, right: string): number => left.length - right.length;

function kindAt(mounts: Mounts, path: string): Kind | undefined {
  const holders = [...mounts.keys()].filter((root) => isBeneath(root, path));
  return mounts.get(holders.sort(shortestFirst).at(-1) ?? "/");
}

const isEmpty = (kind: Kind | undefined): boolean => kind === "scratch" || kind === "sealed";

function plan({ read, write = [], cwd, hasScratch }: View): Mounts {
  const mounts = new Map<string, Kind>([
    ["/", read ? "sealed" : "read"],
    ["/proc", "proc"],
    ["/dev", "dev"],
  ]);
  if (read && hasScratch) mounts.set(TEMP, "scratch");
  for (const path of [...(read ?? []), ...write].filter(existsSync).sort(shortestFirst)) {
    const [kind, outer] = [write.includes(path) ? "write" : "read", kindAt(mounts, path)] as const;
    if (isEmpty(outer) || outer === "dev" || (outer === "read" && kind === "write")) mounts.set(path, kind);
  }
  // In a project beneath /tmp, a write outside the roots must fail, not land in the private copy and vanish.
  for (const path of [cwd, ...mounts.keys()]) {
    const top = /^\/tmp\/[^/]+/.exec(path)?.[0];
    if (top && kindAt(mounts, top) === "scratch") mounts.set(top, "sealed");
  }
  return mounts;
}

/** Each mount takes time, and on most systems `/bin` and `/lib` only lead into `/usr`. */
function leadsIntoUsr(path: string): boolean {
  return dirname(path) === "/" && path !== "/usr" && isBeneath("/usr", realPath("/", path));
}

function mountArguments(path: string, kind: Kind): string[] {
  if (kind === "read" && leadsIntoUsr(path)) return ["--symlink", readlinkSync(path), path];
  if (kind === "read" || kind === "write") return [kind === "read" ? "--ro-bind-try" : "--bind-try", path, path];
  if (kind === "proc" || kind === "dev") return [`--${kind}`, path];
  return path === "/" ? [] : ["--tmpfs", path];
}

export function viewArguments(view: View): string[] {
  if (!view.read && !view.write) return ["--dev-bind", "/", "/", "--proc", "/proc", "--chdir", view.cwd];
  const mounts = plan(view);
  const ordered = [...mounts].sort(([left], [right]) => shortestFirst(left, right));
  const links = (view.links ?? []).filter((link) => isEmpty(kindAt(mounts, link)));
  // Root owns the kernel's settings in /proc, and needs no capability to write them.
  const sealed = ordered.filter(
    ([, kind]) => kind === "sealed" || kind === "proc" || (kind === "dev" && !view.hasScratch),
  );
  return [
    ...ordered.flatMap(([path, kind]) => mountArguments(path, kind)),
    ...links.flatMap((link) => ["--symlink", readlinkSync(link), link]),
    ...[...(view.read ? EXPECTED_FOLDERS : []), view.cwd].flatMap((path) => ["--dir", path]),
    ...sealed.flatMap(([path]) => ["--remount-ro", path]),
    "--chdir",
    view.cwd,
  ];
}
