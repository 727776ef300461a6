import { holesOf, isCredentialName, type Origin, type Text } from "../../../language/mod.ts";
import { isSecretOutput } from "../../models/programs/mod.ts";

const KEY_STORES = [
  /(?:^|\/)\.ssh(?:\/?$|\/(?!(?:known_hosts|config|authorized_keys|allowed_signers)[^/]*$|.*\.pub$))/,
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|ssh_host_\w+_key)$/,
  /(?:^|\/)\.aws(?:\/?$|\/(?:credentials|\*|sso|cli))/,
  /(?:^|\/)\.(?:gnupg|azure|password-store|oci)(?:\/|$)/,
  /(?:^|\/)\.(?:kube|docker)(?:\/?$|\/(?:config(?:\.json)?|\*)$)/,
  /(?:^|\/)(?:[._]netrc|\.(?:git-credentials|pgpass|my\.cnf|vault-token|s3cfg|boto))$/,
  /^(?!\.\/(?!~)).*\/\.(?:npmrc|pypirc|yarnrc\.yml)$/,
  /\/\.(?:cargo|gem|terraform\.d)\/credentials|\/\.m2\/settings\.xml$|\/\.gradle\/gradle\.properties$/,
  /(?:\.config|\$\{config_dir\})\/(?:gcloud(?:\/|$)|gh(?:\/hosts\.yml)?$|hub$|rclone|op\/|sops\/|doctl|containers\/auth)/,
  /\/(?:Keychains|keyrings)(?:\/(?!.*\.(?:gpg|asc)$)|$)|\/(?:Login Data|Cookies|logins\.json|key[34]\.db|cookies\.sqlite|wallet\.dat)$/,
  /^\/etc\/(?:g?shadow-?|master\.passwd|ssl\/private(?:\/.*)?|kubernetes\/admin\.conf)$/,
  /^\/(?:var\/)?run\/secrets(?:\/|$)|^\/proc\/[^/]+\/environ$/,
];
/** Files that hold secrets among other things, or that a project reads as a matter of course. */
const HOLDS_SECRETS =
  /(?:^|\/)(?:\.env(?:\.(?!example|sample|template|dist|defaults)[\w.-]+)?|\.npmrc|\.pypirc|\.\w*_history|(?:secrets?|\.?token|credentials|service[-_]account)(?:\.(?:json|ya?ml|env|txt|toml))?|[^/]*\.(?:key|p12|pfx|jks|keystore|kdbx|tfstate)|(?![^/]*pub)[^/]*(?:key|private)[^/]*\.pem|(?![^/]*(?:pub|ca\b|cert|crt|csr|chain|bundle|root|trust|dhparam))[^/]+\.pem)$|^~(?:\/\*)?$/i;

/** Whether a path, as `showPlace` gives it, is a store of keys or passwords. */
export function isKeyStore(path: string): boolean {
  return KEY_STORES.some((pattern) => pattern.test(path));
}

/** `${KUBECONFIG}`, `${SSH_KEY_FILE}`. */
function isNamedSecretFile(path: string): boolean {
  const variable = /^\$\{(\w+?)(?:_FILE|_PATH)?\}$/.exec(path)?.[1];
  return variable !== undefined && (variable === "KUBECONFIG" || isCredentialName(variable));
}

function isSecret(origin: Origin): boolean {
  const { source, name } = origin;
  if (source === "env") return name === "*" || isCredentialName(name);
  if (source === "file") return isKeyStore(name) || HOLDS_SECRETS.test(name) || isNamedSecretFile(name);
  return isSecretOutput(origin);
}

/** The secrets in a text. A number or a strong hash that was computed from one gives nothing away. */
export function secretsIn(text: Text): Origin[] {
  return holesOf(text).flatMap((hole) =>
    hole.alphabet === "number" || hole.digestOf ? [] : hole.origins.filter(isSecret),
  );
}
