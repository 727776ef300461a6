// Clients of services: what they print that is secret, what they move there and back, and what they delete there.
import { concat, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, type Model, withOptions } from "../command_line.ts";
import { table } from "../option_table.ts";
import { after, cut, isUrl } from "../words.ts";
import { remoteHost } from "./addresses.ts";
import { argumentText, reachesAnything, vouchForFile, when, hingesOnVerbs } from "./common.ts";
import { cloneInto } from "./git.ts";
import { AWS, AZ, GCLOUD, GH, GSUTIL, HELM, RCLONE } from "./options/cloud_tools.ts";
import { transfer } from "./remote_shells.ts";

const DRY_RUN = /(?:^| )--(?:dry-?run|preview-only|help)\b(?!=(?:false|none))/;

/** The output is a secret when the arguments match. A `store` holds the user's own keys, so asking it is a finding. */
function printsSecret(pattern: RegExp, store?: string): (call: Call) => Text | undefined {
  return (call) => {
    const found = pattern.exec(argumentText(call));
    if (!found) {
      hingesOnVerbs(call, call.args);
      return undefined;
    }
    if (store !== undefined) call.conduct("reads-keys", `reads ${store}`);
    return call.secret(`${call.name} ${found[0].trim()}`);
  };
}

/** Reports a deletion if the words match. What the pattern matches is quoted. */
function checkDeletion(call: Call, words: readonly Text[], deletes: RegExp): void {
  const found = deletes.exec(words.map(show).join(" "))?.[0].trim();
  if (found === undefined) hingesOnVerbs(call, words);
  else if (!DRY_RUN.test(argumentText(call)))
    call.conduct("changes-remote", `deletes or overwrites remote resources with \`${found}\``);
}

function bucket(operand: Text): Text | undefined {
  const name = splitText(operand, "/")[2] ?? "";
  if (!isUrl(operand)) return undefined;
  if (show(operand).startsWith("s3:")) return concat(name, ".s3.amazonaws.com");
  return show(operand).startsWith("gs:") ? "storage.googleapis.com" : name;
}

/** Gives nothing unless the command copies to or from a store. */
function copyObjects(call: Call, line: CommandLine, hostOf = bucket): Text | undefined {
  const at = line.operands.findIndex((word) => /^(?:cp|mv|sync|rsync|copy|copyto|move|put|get)$/.test(show(word)));
  const [verb, ...paths] = line.operands.slice(at);
  if (at < 0 || !paths.some((path) => hostOf(path) !== undefined)) return undefined;
  if (line.has("--dry-run")) return "";
  transfer(call, paths, { hostOf });
  const target = paths.at(-1) ?? "";
  const mirrors = line.has("--delete") || (call.name === "rclone" && verb === "sync");
  if (mirrors && hostOf(target) === undefined) {
    call.wipe(target, "deletes what its source lacks from");
    call.sweep(target, { takes: "known", except: line.values("--exclude") });
  } else if (mirrors) call.conduct("changes-remote", `deletes what its source lacks from ${show(target)}`);
  for (const source of verb === "mv" || verb === "move" ? paths.slice(0, -1) : []) {
    if (hostOf(source) === undefined) call.remove(source);
    else call.conduct("changes-remote", `removes what it copies from ${show(source)}`);
  }
  return target === "-" ? call.receive(paths[0] ?? "") : "";
}

/** Of all that such a client can do, only its copies are known in full. */
function cloud(deletes: RegExp, secrets?: RegExp, hostOf = bucket): Model {
  return (call, line) => {
    for (const url of line.values("--endpoint-url")) call.fetch(url);
    const copied = copyObjects(call, line, hostOf);
    if (copied !== undefined) return copied;
    if (!/^(?:config\w*|version|help)?$/.test(show(line.operands[0] ?? ""))) call.goOnline();
    call.unknownReach();
    if (!line.has("--dry-run")) checkDeletion(call, line.operands, deletes);
    call.send(`a service of ${call.label}`, "body", concat(...line.values("--message --message-body")));
    if (/\b(?:put-object|blob upload)\b/.test(argumentText(call)))
      call.send(`the storage of ${call.label}`, "body", call.readAll(line.values("--body --file")));
    return secrets && printsSecret(secrets)(call);
  };
}

/** A client whose options are not listed. Its subcommand is taken from the words that do not look like options. */
function service(deletes: RegExp, secrets?: RegExp): Behaviour {
  return (call) => {
    reachesAnything(call);
    const words = call.args.filter((arg) => !/^-(?!-?destroy$)/.test(show(arg)));
    checkDeletion(call, words, deletes);
    return secrets && printsSecret(secrets)(call);
  };
}

/** A tool that keeps secrets, and prints one when the arguments match. */
function keeper(pattern: RegExp, store?: string): Behaviour {
  return (call) => {
    reachesAnything(call);
    return printsSecret(pattern, store)(call);
  };
}

const keychain = keeper(/^(?:find-\w+-password|dump-keychain|export)\b/, "the keychain");
const trustsCertificate = when(/^/, "persists", "trusts a certificate authority");

function callApi(call: Call, line: CommandLine): Text {
  const fields = line.values("-f -F").map((field) => cut(field, "=")[1] ?? "");
  const files = [...fields.flatMap((field) => after(field, /^@/) ?? []), ...line.values("--input")];
  call.send("GitHub", "body", concat(line.operands[1] ?? "", ...fields, ...files.map((file) => call.read(file))));
  call.hingesOn("method", line.value("--method"));
  if (/^delete$/i.test(show(line.value("--method") ?? ""))) call.conduct("changes-remote", "sends a DELETE request");
  return call.receive("GitHub's API");
}

function downloadRelease(call: Call, line: CommandLine): Text {
  const content = call.receive("a GitHub release");
  const file = line.value("--output") ?? line.value("--pattern");
  const inside = call.with([], line.value("--dir"));
  return file === undefined || show(file).includes("*")
    ? inside.write(".", content, { beneath: true })
    : inside.write(file, content);
}

function gh(call: Call, line: CommandLine): Text | void {
  const [noun, verb, first = "", ...rest] = line.operands;
  const action = `${show(noun ?? "")} ${show(verb ?? "")}`;
  const publish = (...data: Text[]): void => call.send("GitHub", "body", concat(...data));
  if (action === "auth token" || line.has("--show-token")) return call.secret("gh auth token");
  if (noun === undefined) return undefined;
  call.goOnline();
  checkDeletion(call, line.operands, /^(?:repo|release|secret|variable|gist|issue|run|cache) delete\S*/);
  if (noun === "api") return callApi(call, line);
  if (action === "release download") return downloadRelease(call, line);
  if (action === "attestation verify") return vouchForFile(call, first);
  if (action === "repo clone")
    return cloneInto(call, isUrl(first) ? first : concat("https://github.com/", first), rest[0]);
  if (action === "gist create") return publish(call.readAll(line.operands.slice(2)));
  if (/^release (?:upload|create)$/.test(action)) return publish(...rest.map((file) => call.read(cut(file, "#")[0])));
  if (/^(?:issue|pr) (?!checkout)/.test(action))
    return publish(...line.values("--body --title"), ...line.values("--body-file").map((file) => call.read(file)));
  return / (?:list|view|status)$/.test(action) ? undefined : call.unknownReach();
}

function helm(call: Call, line: CommandLine): void {
  const verb = show(line.operands[0] ?? "help");
  if (/^(?:help|version|env)$/.test(verb)) return;
  call.unknownReach();
  if (/^(?:install|upgrade|uninstall|rollback|pull|push|list|status)$/.test(verb)) call.goOnline();
  for (const url of [...line.operands, ...line.values("--repo --values")].filter(isUrl)) call.fetch(url);
  checkDeletion(call, line.operands, /^(?:uninstall|delete|del|un) .*/);
}

export const CLOUD_TOOLS: Table = {
  aws: withOptions(
    AWS,
    cloud(
      /^\S+ (?:r[mb](?= |$)|(?:batch-)?(?:delete|terminate|purge|deregister)-\S+)/,
      /get-secret-value|get-login-password|export-credentials|get-session-token|create-access-key|assume-role|--with-decryption|configure get \S*(?:secret|token)/,
    ),
  ),
  gcloud: withOptions(
    GCLOUD,
    cloud(
      /^(?!config )(?:\S+ ){1,4}(?:delete|destroy|rm)(?= |$)/,
      /print-(?:access|identity)-token|secrets versions access/,
    ),
  ),
  az: withOptions(
    AZ,
    cloud(/^(?:\S+ ){1,4}(?:delete(?:-batch)?|purge)(?= |$)/, /get-access-token|keyvault secret show|keys list/),
  ),
  gsutil: withOptions(GSUTIL, cloud(/^r[mb] .*/)),
  "s3cmd azcopy": withOptions(
    table("-r|--recursive --delete-removed|--delete -n|--dry-run"),
    cloud(/^(?:r[mb]|del|remove) .*/),
  ),
  rclone: withOptions(RCLONE, cloud(/^(?:delete|deletefile|purge|rmdirs?) \S+:.*/, undefined, remoteHost)),
  gh: withOptions(GH, gh),
  helm: withOptions(HELM, helm),
  "terraform tofu terragrunt": service(
    /^(?:run-all )?(?:destroy|apply(?: \S+)*? --?destroy|state (?:rm|push)|workspace delete)(?= |$)/,
  ),
  "pulumi cdk cdktf": service(/^(?:destroy|down|stack rm)(?= |$)/),
  "serverless sls sam": service(/^(?:remove|delete)(?= |$)/),
  "eksctl doctl flyctl fly hcloud helmfile argocd wrangler": service(/^(?:\S+ ){0,3}(?:delete|destroy)(?= |$)/),
  heroku: service(/^(?:\w+:)?destroy\b|^pg:reset\b/, /^auth:token\b/),
  vault: service(/^(?:kv (?:metadata )?)?(?:delete|destroy)\b/, /^(?:kv get|read|print token)\b/),
  "op bw doppler": keeper(/^(?:read|item get|get (?:password|item)|secrets (?:get|download))\b/),
  sops: keeper(/(?:^| )(?:-d|--decrypt|decrypt)\b/),
  security: (call) => (call.args[0] === "add-trusted-cert" ? trustsCertificate : keychain)(call),
  "secret-tool keyring": keeper(/^(?:lookup|search|get)\b/, "the keyring"),
  "pass gopass": keeper(/^show\b|^\S+\/\S+$/, "the password store"),
};
