import { splitUse, type Use, type UseKind } from "./uses.ts";

/** What a file or a command can reach. The keys are those of the JSON report; `*` stands for an unknown part. */
export interface Inferred {
  readonly shell: {
    /** The number of statements that run a script. */
    readonly calls: number;
    readonly bins: readonly string[];
    readonly metachars: boolean;
    readonly sudo: boolean;
  };
  readonly subprocess: boolean;
  readonly exec_bins: readonly string[];
  readonly network: boolean;
  readonly hosts: readonly string[];
  readonly read: boolean;
  readonly read_roots: readonly string[];
  readonly write: boolean;
  readonly write_roots: readonly string[];
  readonly env: readonly string[];
  readonly catch_forwards: boolean;
  /** The programs that may reach any host and file. A report that perch 0.1 stored lacks it. */
  readonly unknown_reach?: readonly string[];
}

export const REACH_KINDS = ["programs", "hosts", "reads", "writes", "variables"] as const;
export type ReachKind = (typeof REACH_KINDS)[number];

/** Names by kind, as reports list them. */
export type Reach = Readonly<Record<ReachKind, readonly string[]>>;

export function inferFrom(uses: Iterable<Use>, catchForwards: boolean): Inferred {
  const byKind = new Map<string, string[]>();
  for (const use of [...uses].sort()) {
    const [kind, name] = splitUse(use);
    const list = byKind.get(kind);
    if (list) list.push(name);
    else byKind.set(kind, [name]);
  }
  const names = (kind: UseKind): string[] => byKind.get(kind) ?? [];
  const has = (kind: UseKind): boolean => byKind.has(kind);
  return {
    shell: {
      calls: names("shell").length,
      bins: names("script-program"),
      metachars: has("metachars"),
      sudo: has("sudo"),
    },
    subprocess: has("program"),
    exec_bins: names("program"),
    network: has("network"),
    hosts: names("host"),
    read: has("read"),
    read_roots: names("read"),
    write: has("write"),
    write_roots: names("write"),
    env: names("env"),
    catch_forwards: catchForwards,
    unknown_reach: names("unknown-reach"),
  };
}

export function reachOf(inferred: Inferred): Reach {
  return {
    programs: [...new Set([...inferred.exec_bins, ...inferred.shell.bins])].sort(),
    hosts: inferred.hosts,
    reads: inferred.read_roots,
    writes: inferred.write_roots,
    variables: inferred.env,
  };
}
