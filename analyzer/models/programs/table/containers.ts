import {
  concat,
  holesOf,
  loneHole,
  prefixOf,
  show,
  showPlace,
  splitText,
  type Text,
  type Origin,
  originsOf,
} from "../../../../language/mod.ts";
import { isMerged, LOST_WORDS } from "../../../domain/values.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { CommandLine, type Model, subcommand, withOptions } from "../command_line.ts";
import { asksWith } from "../traits.ts";
import { after, cut, isAmong, isUrl, literal } from "../words.ts";
import { contactServer, remoteHost } from "./addresses.ts";
import { harmless, hingesOnOptions, withTraits } from "./common.ts";
import { COMPOSE, DOCKER, DOCKER_BUILD, DOCKER_RUN, KUBECTL } from "./options/containers.ts";
import { transfer } from "./remote_shells.ts";

const POWERFUL_CAPABILITY = /^(?:CAP_)?(?:ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO|DAC_READ_SEARCH)$/i;
const HOST_CONTROL =
  /^\/(?:etc|root|proc|sys|dev|boot|run|var|var\/run)?$|(?:docker|containerd|podman|crio)\.sock$|docker_engine$/;
const PRIVILEGED_SETTING = /\b(?:privileged|hostPID)"?:\s*true|docker\.sock\b/;

function mountSources(line: CommandLine): Text[] {
  const fields = line.values("--mount").flatMap((mount) => splitText(mount, ","));
  return [
    ...line.values("--volume").flatMap((volume) => (cut(volume, ":")[1] === undefined ? [] : [cut(volume, ":")[0]])),
    ...fields.flatMap((field) => after(field, /^(?:source|src)=/) ?? []),
  ];
}

const ELEVATES = /^--(?:privileged|use-api-socket|pid|userns|cap-add|device|restart)$/;
const ELEVATES_OR_MOUNTS = new RegExp(`${ELEVATES.source}|^(?:-[a-z]*v|--volume|--mount)\\*?$`);

/** Whether a merged word may hold a path from the root. Lost text that is more than plain words may hold anything. */
function mayHideHostPath(word: Text): boolean {
  const isPath = ({ source, name, option }: Origin): boolean => source === "lost" && name !== LOST_WORDS && !option;
  return isMerged(word) && (/(?:^|=)\//.test(show(word)) || originsOf(word).some(isPath));
}

function checkIsolation(call: Call, line: CommandLine): void {
  const harmful = call.args.some(mayHideHostPath) ? ELEVATES_OR_MOUNTS : ELEVATES;
  hingesOnOptions(call, line.operands.slice(0, 1), harmful);
  const elevates = (what: string): void => call.conduct("elevates", `starts a container ${what}`);
  if (line.has("--privileged") && line.value("--privileged") !== "false") elevates("with --privileged");
  if (line.has("--use-api-socket")) elevates("that is given the engine's socket");
  if (line.values("--pid --userns").includes("host")) elevates("in the host's own namespaces");
  for (const name of line.values("--cap-add").map(literal))
    if (POWERFUL_CAPABILITY.test(name)) elevates(`with ${name}`);
  for (const device of line.values("--device").map(show)) {
    if (/^\/dev\/(?:sd|nvme|vd|xvd|mem)/.test(device)) elevates(`with the device ${device}`);
  }
  for (const source of mountSources(line)) {
    if (/^[\w.-]{2,}$/.test(literal(source))) continue;
    const path = showPlace(call.locate(source));
    if (HOST_CONTROL.test(path)) elevates(`that mounts ${path}`);
    else call.read(source);
  }
}

/** An unknown word that an option follows is more likely an option itself than the image. */
function withoutUnknownOptions(args: readonly Text[]): readonly Text[] {
  const { operands } = new CommandLine(args, DOCKER_RUN);
  const [first = "", second = ""] = operands;
  const isOption = loneHole(first) !== undefined && prefixOf(second).startsWith("-");
  return isOption ? withoutUnknownOptions(args.toSpliced(args.length - operands.length, 1)) : args;
}

/** What runs in a container can use the network and its mounts in ways that its command line does not show. */
function container(verb: "run" | "exec"): Behaviour {
  const run = withOptions(DOCKER_RUN, (call, line) => {
    call.unknownReach();
    checkIsolation(call, line);
    if (isAmong(literal(line.value("--restart")), "always unless-stopped"))
      call.conduct("persists", "starts a container that comes back after a reboot");
    const settings = line.values("--env").map((setting) => cut(setting, "="));
    const variables = new Map(
      settings.map(([name, value]) => [literal(name), [value ?? call.variable(literal(name))]]),
    );
    const argv = [...line.values("--entrypoint"), ...line.operands.slice(1)];
    // After an image's name, an option or an unknown word is more likely meant for the image's own entry point.
    const isArgument = verb !== "exec" && !line.has("--entrypoint") && !/^[\w./]+/.test(literal(argv[0]));
    return isArgument ? undefined : call.elsewhere("container", variables).start(argv);
  });
  return (call) => run(call.with(withoutUnknownOptions(call.args)));
}

/** Only a manifest that the run itself wrote, or pipes in, can be seen. */
function checkManifests(call: Call, paths: readonly Text[]): void {
  const texts = paths.flatMap((path) => call.peek(path)).map(show);
  if (texts.some((text) => PRIVILEGED_SETTING.test(text))) call.conduct("elevates", "starts a privileged container");
}

/** An image's name starts with its registry if that part has a dot or a port. */
function contactRegistry(call: Call, image: Text): void {
  const [registry, rest] = cut(image, "/");
  if (rest !== undefined && /[.:]/.test(show(registry))) contactServer(call, registry);
  else call.goOnline();
  call.send("a registry", "url", image);
}

function build(call: Call, line: CommandLine): void {
  call.unknownReach();
  for (const context of line.operands.filter(isUrl)) call.fetch(context);
  if (line.has("--push --pull")) call.goOnline();
  for (const image of line.has("--push") ? line.values("--tag") : []) contactRegistry(call, image);
}

const inContainer = (path: Text): boolean => remoteHost(path) !== undefined;

const COMPOSE_COMMANDS: Record<string, Behaviour> = {
  "run create": container("run"),
  exec: container("exec"),
  "pull push": (call) => call.goOnline(),
  "ps logs config images top version ls port": harmless,
};

const compose = withOptions(COMPOSE, (call, line) => {
  if (line.operands[0] === "up") checkManifests(call, line.values("--file"));
  return subcommand(call, line.operands, COMPOSE_COMMANDS);
});

const DOCKER_COMMANDS: Record<string, Behaviour> = {
  "container image buildx builder service": (call) => subcommand(call, call.args, DOCKER_COMMANDS),
  compose,
  "run create": container("run"),
  exec: container("exec"),
  build: withOptions(DOCKER_BUILD, build),
  "pull push": withOptions("-a|--all-tags -q|--quiet --platform= --disable-content-trust", (call, line) =>
    contactRegistry(call, line.operands[0] ?? ""),
  ),
  login: withOptions("-u|--username= -p|--password= --password-stdin", (call, { operands: [server] }) => {
    call.touch(call.inHome(".docker/config.json"));
    return server === undefined ? call.goOnline() : contactServer(call, server);
  }),
  cp: withOptions("-a|--archive -L|--follow-link -q|--quiet", (call, { operands: [from = "", to = ""] }) => {
    if (inContainer(to)) call.read(from);
    else return call.write(to, call.output(), { beneath: true });
    return undefined;
  }),
  "save export": withOptions("-o|--output= --platform=", (call, line) =>
    call.write(line.value("-o") ?? "-", call.output()),
  ),
  "ps ls images inspect logs version info history stats top port diff": harmless,
};

function docker(call: Call, line: CommandLine): ReturnType<Model> {
  for (const engine of line.values("--host --url")) if (/^(?:tcp|ssh):/.test(show(engine))) contactServer(call, engine);
  return subcommand(call, line.operands, DOCKER_COMMANDS);
}

const KUBECTL_VERBS = `get describe logs top events explain version cluster-info api-resources api-versions auth wait diff
  apply create replace patch edit set label annotate scale autoscale expose rollout delete drain cordon uncordon taint
  certificate run exec attach debug cp port-forward proxy`;

const isDryRun = (line: CommandLine): boolean => line.has("--dry-run") && line.value("--dry-run") !== "none";

/** A manifest says what the cluster runs, and with what rights. A fetched value in the script's own manifest does not. */
function runDownloaded(call: Call, manifests: readonly Text[]): void {
  const downloads = manifests.filter((text) => /^[\s*]*$/.test(show(text))).flatMap(holesOf);
  for (const hole of downloads)
    if (hole.origins.some(({ source }) => source === "network")) call.code(concat(hole), "stream");
}

function checkDeletion(call: Call, line: CommandLine): void {
  const [verb, ...objects] = line.operands.map(show);
  const what = [...objects, ...line.values("--filename --kustomize").map((file) => `what ${show(file)} lists`)];
  if (isDryRun(line)) return;
  if (verb === "delete") call.conduct("changes-remote", `deletes ${what.join(" ") || "objects"} in a cluster`);
  else if (verb === "drain") call.conduct("changes-remote", `evicts every pod from ${what.join(" ") || "a node"}`);
  else if (verb === "replace" || (verb === "apply" && line.has("--prune")))
    call.conduct("changes-remote", "replaces or prunes objects in a cluster");
}

/** `command` is what follows `--`. */
function kubectl(call: Call, line: CommandLine, command: readonly Text[]): Text | undefined {
  call.hingesOn("subcommand", line.operands[0]);
  const [verb = "", object = ""] = line.operands.map(show);
  if (verb === "config" && object === "view")
    return line.has("--raw --flatten") ? call.secret("kubectl config view") : undefined;
  if (verb === "config" && /^(?:set|unset|use|delete|rename)/.test(object))
    call.touch(line.value("--kubeconfig") ?? call.pathSetByFile("KUBECONFIG") ?? call.inHome(".kube/config"));
  if (verb === "" || isAmong(verb, "config completion kustomize options help") || line.has("--client"))
    return undefined;
  // Any other word names a plug-in.
  if (!isAmong(verb, KUBECTL_VERBS)) return call.unknownReach() ?? undefined;
  for (const path of line.values("--cache-dir --log-dir --log-file")) if (path !== "") call.touch(path);
  const server = line.value("--server");
  if (server !== undefined) contactServer(call, server);
  else if (line.value("--dry-run") !== "client") call.goOnline();
  if (verb === "cp")
    transfer(call, line.operands.slice(1), {
      hostOf: (path) => (/^[^.:]+:/.test(show(path)) ? call.output() : undefined),
    });
  const manifests = line
    .values("--filename --kustomize")
    .map((file) => (isUrl(file) ? call.fetch(file) : call.read(file)));
  if (isAmong(verb, "apply create replace")) {
    checkManifests(call, line.values("--filename"));
    if (!isDryRun(line)) runDownloaded(call, manifests);
  }
  checkDeletion(call, line);
  const isPrivileged = line.has("--privileged") || PRIVILEGED_SETTING.test(show(line.value("--overrides") ?? ""));
  if (isPrivileged || (verb === "debug" && object.startsWith("node/")))
    call.conduct("elevates", "starts a privileged container");
  if (verb === "get" && /^secrets?\b/.test(object) && /json|yaml|template/.test(show(line.value("--output") ?? "")))
    return call.secret("kubectl get secret");
  return command.length === 0 ? undefined : call.elsewhere("container").start(command);
}

export const CONTAINERS: Table = {
  "docker podman nerdctl finch": withTraits(withOptions(DOCKER, docker), asksWith(/^(?:\w+ )?inspect /)),
  "docker-compose podman-compose": compose,
  "kubectl oc": (outer) => {
    const end = outer.args.includes("--") ? outer.args.indexOf("--") : outer.args.length;
    const command = outer.args.slice(end + 1);
    // In `logs`, `-f` and `-p` are switches.
    const own = outer.args
      .slice(0, end)
      .filter((arg) => !outer.args.includes("logs") || !isAmong(literal(arg), "-f -p"));
    return withOptions(KUBECTL, (call, line) => kubectl(call, line, command))(outer.with(own));
  },
};
