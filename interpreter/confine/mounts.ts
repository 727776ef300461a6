// The file system that a confined program sees, as bubblewrap's arguments.
const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/nix/store", "/sys"];
const TEMP = "/tmp";

export interface View {
  readonly read: readonly string[];
  readonly write: readonly string[];
  readonly cwd: string;
  /** Not even the private temp directory can be written. */
  readonly readOnly: boolean;
}

/** `sealed` is an empty folder that holds other mounts and takes no writes. */
type Kind = "read" | "write" | "scratch" | "sealed" | "proc" | "dev";

export function isBeneath(root: string, path: string): boolean {
  return path === root || path.startsWith(root === "/" ? root : `${root}/`);
}

const shortestFirst = (left: string, right: string): number => left.length - right.length;

function plan({ read, write, cwd, readOnly }: View): Map<string, Kind> {
  const mounts = new Map<string, Kind>([
    ["/", "sealed"],
    ["/proc", "proc"],
    ["/dev", "dev"],
    ["/run", "sealed"],
    [TEMP, readOnly ? "sealed" : "scratch"],
  ]);
  function kindAt(path: string): Kind | undefined {
    const holders = [...mounts.keys()].filter((root) => isBeneath(root, path));
    return mounts.get(holders.sort(shortestFirst).at(-1) ?? "/");
  }
  for (const path of [...SYSTEM, ...read, ...write].sort(shortestFirst)) {
    const [kind, outer] = [write.includes(path) ? "write" : "read", kindAt(path)] as const;
    if (outer === "scratch" || outer === "sealed" || (outer === "read" && kind === "write")) mounts.set(path, kind);
  }
  // In a project beneath /tmp, a write outside the roots must fail, not land in the private copy and vanish.
  for (const path of [cwd, ...mounts.keys()]) {
    const top = /^\/tmp\/[^/]+/.exec(path)?.[0];
    if (top && kindAt(top) === "scratch") mounts.set(top, "sealed");
  }
  return mounts;
}

function mountArguments(path: string, kind: Kind): string[] {
  if (kind === "read" || kind === "write") return [kind === "read" ? "--ro-bind-try" : "--bind-try", path, path];
  if (kind === "proc" || kind === "dev") return [`--${kind}`, path];
  return path === "/" ? [] : ["--tmpfs", path];
}

export function viewArguments(view: View): string[] {
  const mounts = [...plan(view)].sort(([left], [right]) => shortestFirst(left, right));
  const sealed = mounts.filter(([, kind]) => kind === "sealed" || (kind === "dev" && view.readOnly));
  return [
    ...mounts.flatMap(([path, kind]) => mountArguments(path, kind)),
    "--dir",
    view.cwd,
    ...sealed.flatMap(([path]) => ["--remount-ro", path]),
    "--chdir",
    view.cwd,
  ];
}
