// What the confined programs of one run share, and how it is cleaned up when the run ends.
import { setMaxListeners } from "node:events";
import { mkdtempSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { directoryFact, type Restriction } from "../../language/mod.ts";
import type { Interruption } from "../interruption.ts";
import { graceSecondsOf } from "../interrupts.ts";
import type { Contact } from "../observer.ts";
import { removeDirectory } from "../ops/disk/remove_directory.ts";
import { endTree } from "../processes/tree.ts";
import type { Run } from "../scope.ts";
import { openConfiner } from "./choose.ts";
import { type Confiner, identityOf, type Limits } from "./mechanism.ts";
import { type Proxy, startProxy } from "./proxy.ts";
import { type Linked, linkedFrom, SYSTEM_DIRECTORIES } from "./system_paths.ts";

export interface Session {
  /** Made at the first call. */
  tempDirectory(): string;
  /** Where the links in `/etc` lead. Looked up at the first call. */
  linkedFromEtc(personal: readonly string[]): Linked;
  proxyPort(layers: readonly Restriction[]): Promise<number>;
  /** Calls `listener` for each host that a proxy is asked for, until the function that it gives is called. */
  onContact(listener: (contact: Contact) => void): () => void;
  /** `signal` is that of the scope in which the program runs. */
  take(limits: Limits, outlivesRun: boolean, signal: Interruption): Promise<Lease>;
}

interface Lease {
  readonly confiner: Confiner;
  /** The confiner's living processes, provided that all come from programs that ran under the same abort signal. */
  readonly strays: () => number[];
  /** Call it once the program has ended. */
  readonly release: () => void;
}

interface Entry {
  readonly opened: Promise<Confiner>;
  readonly outlivesRun: boolean;
  confiner?: Confiner;
  users: number;
  /** The abort signal of its latest program, unless processes that ran under another signal may still be alive. */
  owner?: Interruption;
}

/** Each confiner may hold a thread, and a loop can ask for new limits in every turn. */
const MOST_UNUSED_CONFINERS = 4;
/** A process that is being killed can start another, so the search is repeated. */
const MOST_SWEEPS = 5;

const sessions = new WeakMap<Run, Session>();

async function endSurvivors(run: Run, confiners: readonly Confiner[]): Promise<void> {
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep += 1) {
    const leaders = confiners.flatMap((confiner) => confiner.survivors());
    if (leaders.length === 0) return;
    const graceSeconds = sweep === 0 && !run.isTest ? graceSecondsOf(run) : 0;
    await endTree({ leaders, sharesTerminal: false }, { signal: "SIGTERM", graceSeconds, force: run.options.force });
  }
}

function createSession(run: Run): Session {
  const entries = new Map<string, Entry>();
  const proxies = new Map<string, Promise<Proxy>>();
  const listeners = new Set<(contact: Contact) => void>();
  const ended = new AbortController();
  // Each connection of each proxy listens.
  setMaxListeners(0, ended.signal);
  let temp: string | undefined;
  let linked: Linked | undefined;

  function report(contact: Contact): void {
    const { host, port, refusal } = contact;
    const masked = { host: run.secrets.mask(host), port, refusal: refusal && run.secrets.maskError(refusal) };
    for (const observer of run.observers) observer.contact?.(masked);
    for (const listener of listeners) listener(contact);
  }

  function closeUnused(): void {
    const unused = [...entries].filter(([, { users }]) => users === 0).slice(0, -MOST_UNUSED_CONFINERS);
    for (const [key, { confiner }] of unused) {
      if (confiner?.survivors().length) continue;
      entries.delete(key);
      confiner?.close();
    }
  }

  run.cleanups.push(async () => {
    const all = [...entries.values()];
    await Promise.allSettled(all.map(({ opened }) => opened));
    await endSurvivors(
      run,
      all.flatMap(({ confiner, outlivesRun }) => (outlivesRun ? [] : (confiner ?? []))),
    );
    for (const { confiner } of all) confiner?.close();
    ended.abort();
    for (const proxy of proxies.values()) (await proxy).close();
    if (temp !== undefined) removeDirectory(temp);
  });

  return {
    tempDirectory() {
      const parent = directoryFact("temp_dir", run.machine.os, (name) => run.options.env[name] ?? "");
      return (temp ??= realpathSync(mkdtempSync(join(parent, "perch-programs-"))));
    },
    linkedFromEtc: (personal) => (linked ??= linkedFrom("/etc", personal)),
    async proxyPort(layers) {
      const key = JSON.stringify(layers.flatMap(({ source, hosts }) => (hosts ? [[source, hosts]] : [])));
      const settings = { layers, flags: run.flags, startEnv: run.options.env, signal: ended.signal, onContact: report };
      const proxy = proxies.get(key) ?? startProxy(settings);
      proxies.set(key, proxy);
      return (await proxy).port;
    },
    onContact(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async take(limits, outlivesRun, signal) {
      const replaceable = [...(limits.read ?? []), ...(limits.write ?? [])].filter(
        (path) => !SYSTEM_DIRECTORIES.includes(path),
      );
      const key = JSON.stringify([limits, replaceable.map(identityOf), outlivesRun]);
      const entry = entries.get(key) ?? { opened: openConfiner(limits, run), outlivesRun, users: 0 };
      entries.set(key, entry);
      if (entry.owner !== signal)
        entry.owner = entry.users > 0 || entry.confiner?.survivors().length ? undefined : signal;
      entry.users += 1;
      closeUnused();
      const confiner = (entry.confiner = await entry.opened);
      return {
        confiner,
        strays: () => (entry.owner === signal ? confiner.survivors() : []),
        release: () => void (entry.users -= 1),
      };
    },
  };
}

export function sessionOf(run: Run): Session {
  const session = sessions.get(run) ?? createSession(run);
  sessions.set(run, session);
  return session;
}
