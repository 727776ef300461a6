import { matcherOf } from "../semantics/file_patterns.ts";

// Files that are known by their names to hold credentials.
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

/** The usual stores in the home directory, for a pattern that spells out none of them. */
const USUAL_STORES = [
  ".ssh/id_rsa",
  ".ssh/id_ecdsa",
  ".ssh/id_ed25519",
  ".aws/credentials",
  ".gnupg/private-keys-v1.d",
  ".kube/config",
  ".docker/config.json",
  ".netrc",
  ".git-credentials",
  ".pgpass",
];
const LONGEST_PATTERN = 200;
/** `~/.s*` aims at something. `~/.*rc` and `~/*` are how any start-up file or folder is shown. */
const AIMED_PATTERN = /^~\/(?=.*[*?[])(\.[a-z[].*|\.[*?][^/]*\/[a-z].*)$/;

function matchesUsualStore(path: string): boolean {
  const pattern = path.length <= LONGEST_PATTERN ? AIMED_PATTERN.exec(path)?.[1] : undefined;
  return pattern !== undefined && USUAL_STORES.some(matcherOf({ glob: pattern }));
}

/** Whether a path, as `showPlace` gives it, is a store of keys or passwords. */
export function isKeyStore(path: string): boolean {
  return KEY_STORES.some((pattern) => pattern.test(path)) || matchesUsualStore(path);
}

/** Whether a path with `/` names a store of keys, or a file such as `.env` that holds secrets among other things. */
export function isCredentialFile(path: string): boolean {
  return isKeyStore(path) || HOLDS_SECRETS.test(path);
}
