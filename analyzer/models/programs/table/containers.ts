import { loneHole, prefixOf, show, showPlace, splitText, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, cut, isAmong, isUrl, literal } from "../words.ts";

/** Every other option of `run` and `exec` takes a value, unless another option follows it. */
const SWITCHES = `-d --detach -i --interactive -t --tty -T --rm --privileged --init --read-only -P --publish-all -q --quiet --no-deps
  --no-healthcheck --sig-proxy --oom-kill-disable --service-ports --build --remove-orphans --replace --help --no-TTY --use-aliases`;
const POWERFUL_CAPABILITY = /^(?:CAP_)?(?:ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO|DAC_READ_SEARCH)$/i;
const HOST_CONTROL =
  /^\/(?:etc|root|proc|sys|dev|boot|run|var|var\/run)?$|(?:docker|containerd|podman|crio)\.sock$|docker_engine$/;
const PRIVILEGED_SETTING = /\b(?:privileged|hostPID)"?:\s*true|docker\.sock\b/;

function runOptions(args: readonly Text[]): Options {
  const takesValue = (name: string, at: number): boolean =>
    /^--[\w-]+$/.test(name) && !isAmong(name, SWITCHES) && !prefixOf(args[at + 1] ?? "").startsWith("-");
  const long = new Set(args.map(literal).filter(takesValue));
  const options = new Options(args, `-v -e -p -u -w -m -l -h -c -a ${[...long].join(" ")}`, { ordered: true });
  const [first = "", second = ""] = options.operands;
  // An unknown word that an option follows is more likely an option itself than the image.
  const isOption = loneHole(first) !== undefined && prefixOf(second).startsWith("-");
  return isOption ? runOptions(args.toSpliced(args.length - options.operands.length, 1)) : options;
}

function mountSources(options: Options): Text[] {
  const fields = options.values("--mount").flatMap((mount) => splitText(mount, ","));
  return [
    ...options
      .values("-v --volume")
      .flatMap((volume) => (cut(volume, ":")[1] === undefined ? [] : [cut(volume, ":")[0]])),
    ...fields.flatMap((field) => after(field, /^(?:source|src)=/) ?? []),
  ];
}

function checkIsolation(call: Call, options: Options): void {
  const elevates = (what: string): void => call.conduct("elevates", `starts a container ${what}`);
  if (options.has("--privileged") && options.value("--privileged") !== "false") elevates("with --privileged");
  if (options.values("--pid --userns").includes("host")) elevates("in the host's own namespaces");
  for (const name of options.values("--cap-add").map(literal))
    if (POWERFUL_CAPABILITY.test(name)) elevates(`with ${name}`);
  for (const device of options.values("--device").map(show)) {
    if (/^\/dev\/(?:sd|nvme|vd|xvd|mem)/.test(device)) elevates(`with the device ${device}`);
  }
  for (const source of mountSources(options)) {
    if (/^[\w.-]{2,}$/.test(literal(source))) continue;
    const path = showPlace(call.locate(source));
    if (HOST_CONTROL.test(path)) elevates(`that mounts ${path}`);
    else call.read(source);
  }
}

function runContainer(call: Call, [verb, ...args]: readonly Text[]): Text | undefined {
  const options = runOptions(args);
  checkIsolation(call, options);
  const settings = options.values("-e --env").map((setting) => cut(setting, "="));
  const variables = new Map(settings.map(([name, value]) => [literal(name), [value ?? call.variable(literal(name))]]));
  const argv = [...options.values("--entrypoint"), ...options.operands.slice(1)];
  // After an image's name, an option or an unknown word is more likely meant for the image's own entry point.
  const isArgument = verb !== "exec" && !options.has("--entrypoint") && !/^[\w./]+/.test(literal(argv[0]));
  return isArgument ? undefined : call.elsewhere("container", variables).start(argv);
}

/** Only a manifest that the run itself wrote, or pipes in, can be seen. */
function checkManifests(call: Call, paths: readonly Text[]): void {
  const texts = paths.flatMap((path) => call.peek(path)).map(show);
  if (texts.some((text) => PRIVILEGED_SETTING.test(text))) call.conduct("elevates", "starts a privileged container");
}

function docker(call: Call): Text | undefined {
  const valued = "-H --host -c --context --config -f --file -p --project-name --profile --env-file -l";
  let words = new Options(call.args, valued, { ordered: true }).operands;
  if (isAmong(literal(words[0]), "container compose service")) {
    const options = new Options(words.slice(1), valued, { ordered: true });
    words = options.operands;
    if (words[0] === "up") checkManifests(call, options.values("-f --file"));
  }
  if (isAmong(literal(words[0]), "pull push login")) {
    call.goOnline();
    const image = words[0] === "login" ? undefined : new Options(words.slice(1), "--platform").operands[0];
    if (image !== undefined) call.send("a registry", "url", image);
  }
  return isAmong(literal(words[0]), "run create exec") ? runContainer(call, words) : undefined;
}

function kubectl(call: Call): Text | undefined {
  const end = call.args.indexOf("--");
  const own = end < 0 ? call.args : call.args.slice(0, end);
  const options = new Options(
    own,
    "-n --namespace --context --kubeconfig -f --filename -o --output -c -l --overrides --profile",
  );
  const [verb = "", object = ""] = options.operands.map(show);
  for (const file of options.values("-f --filename")) if (isUrl(file)) call.fetch(file);
  if (isAmong(verb, "apply create replace")) checkManifests(call, options.values("-f --filename"));
  const isPrivileged = options.has("--privileged") || PRIVILEGED_SETTING.test(show(options.value("--overrides") ?? ""));
  if (isPrivileged || (verb === "debug" && object.startsWith("node/")))
    call.conduct("elevates", "starts a privileged container");
  if (
    verb === "get" &&
    /^secrets?\b/.test(object) &&
    /json|yaml|template/.test(show(options.value("-o --output") ?? ""))
  ) {
    return call.secret("kubectl get secret");
  }
  if (verb === "config" && object === "view" && options.has("--raw --flatten"))
    return call.secret("kubectl config view");
  return end < 0 ? undefined : call.elsewhere("container").start(call.args.slice(end + 1));
}

export const CONTAINERS: Table = {
  "docker podman nerdctl docker-compose podman-compose finch": docker,
  "kubectl oc": kubectl,
};
