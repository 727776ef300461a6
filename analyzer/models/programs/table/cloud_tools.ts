// Clients that print secrets or move files to and from a service.
import { concat, show, splitText, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, cut, isUrl } from "../words.ts";
import { remoteHost } from "./addresses.ts";
import { cloneInto } from "./git.ts";
import { transfer } from "./remote_shells.ts";

const VALUED =
  "--profile --region --endpoint-url --acl --exclude --include --project --content-type --cache-control --storage-class";

function commandLine(call: Call): string {
  return call.args.map(show).join(" ");
}

/** The output is a secret when the arguments match. A `store` holds the user's own keys, so asking it is a finding. */
function printsSecret(pattern: RegExp, store?: string): (call: Call) => Text | undefined {
  return (call) => {
    const found = pattern.exec(commandLine(call));
    if (!found) return undefined;
    if (store !== undefined) call.conduct("reads-keys", `reads ${store}`);
    return call.secret(`${call.name} ${found[0].trim()}`);
  };
}

function bucket(operand: Text): Text | undefined {
  const name = splitText(operand, "/")[2] ?? "";
  if (!isUrl(operand)) return undefined;
  if (show(operand).startsWith("s3:")) return concat(name, ".s3.amazonaws.com");
  return show(operand).startsWith("gs:") ? "storage.googleapis.com" : name;
}

function copiesObjects(call: Call, elsewhere = bucket): Text | undefined {
  const { operands } = new Options(call.args, VALUED);
  const at = operands.findIndex((word) => /^(?:cp|mv|sync|rsync|copy|copyto|move|put|get)$/.test(show(word)));
  const paths = operands.slice(at + 1);
  if (at < 0 || !paths.some((path) => elsewhere(path) !== undefined)) return undefined;
  transfer(call, paths, { hostOf: elsewhere });
  return paths.at(-1) === "-" ? call.receive(show(paths[0] ?? "")) : "";
}

function cloud(secrets: RegExp): Behaviour {
  const secret = printsSecret(secrets);
  return (call) => {
    const options = new Options(call.args, "--body --file -f --message --message-body");
    call.send(`a service of ${call.label}`, "body", concat(...options.values("--message --message-body")));
    if (/\b(?:put-object|blob upload)\b/.test(commandLine(call))) {
      call.send(`the storage of ${call.label}`, "body", call.readAll(options.values("--body --file -f")));
    }
    return secret(call) ?? copiesObjects(call);
  };
}

function gh(call: Call): Text | undefined {
  const valued =
    "-b --body -F --body-file -f --field --raw-field -t --title -d --desc -R --repo -p --pattern -D --dir -O --output -n --notes -H --header -X --method -q --jq --input";
  const options = new Options(call.args, valued);
  const [noun, verb, ...rest] = options.operands;
  const action = `${show(noun ?? "")} ${show(verb ?? "")}`;
  const publish = (data: Text): void => call.send("GitHub", "body", data);
  if (action === "auth token" || options.has("--show-token")) return call.secret("gh auth token");
  if (noun !== undefined) call.goOnline();
  if (action === "attestation verify") call.peek(rest[0] ?? "").forEach((content) => call.vouch(content));
  else if (action === "repo clone") {
    const [repository = "", ...more] = rest;
    cloneInto(call, isUrl(repository) ? repository : concat("https://github.com/", repository), more[0]);
  } else if (noun === "api") {
    const fields = options.values("-f -F --field --raw-field").map((field) => cut(field, "=")[1] ?? "");
    const files = [...fields.flatMap((field) => after(field, /^@/) ?? []), ...options.values("--input")];
    publish(concat(verb ?? "", ...fields, ...files.map((file) => call.read(file))));
    return call.receive("GitHub's API");
  } else if (action === "gist create") publish(call.readAll(rest));
  else if (/^release (?:upload|create)$/.test(action))
    publish(concat(...rest.slice(1).map((file) => call.read(cut(file, "#")[0]))));
  else if (/^(?:issue|pr) /.test(action)) {
    publish(
      concat(
        ...options.values("-b --body -t --title"),
        ...options.values("-F --body-file").map((file) => call.read(file)),
      ),
    );
  } else if (action === "release download") {
    const content = call.receive("a GitHub release");
    const file = options.value("-O --output") ?? options.value("-p --pattern");
    const inside = call.with([], options.value("-D --dir"));
    return file === undefined || show(file).includes("*")
      ? inside.write(".", content, { beneath: true })
      : inside.write(file, content);
  }
  return undefined;
}

export const CLOUD_TOOLS: Table = {
  aws: cloud(
    /get-secret-value|get-login-password|export-credentials|get-session-token|create-access-key|assume-role|--with-decryption|configure get \S*(?:secret|token)/,
  ),
  gcloud: cloud(/print-(?:access|identity)-token|secrets versions access/),
  az: cloud(/get-access-token|keyvault secret show|keys list/),
  "gsutil s3cmd azcopy": (call) => copiesObjects(call),
  rclone: (call) => copiesObjects(call, remoteHost),
  gh,
  vault: printsSecret(/^(?:kv get|read|print token)\b/),
  "op bw doppler heroku": printsSecret(
    /^(?:read|item get|get (?:password|item)|secrets (?:get|download)|auth:token)\b/,
  ),
  sops: printsSecret(/(?:^| )(?:-d|--decrypt|decrypt)\b/),
  security: printsSecret(/^(?:find-\w+-password|dump-keychain|export)\b/, "the keychain"),
  "secret-tool keyring": printsSecret(/^(?:lookup|search|get)\b/, "the keyring"),
  "pass gopass": printsSecret(/^show\b|^\S+\/\S+$/, "the password store"),
};
