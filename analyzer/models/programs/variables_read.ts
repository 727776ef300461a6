// The environment variables that well-known programs read by themselves, beyond the baseline. A program that runs code
// of the user's (`make`, `npm`, `terraform`, an interpreter, a wrapper) may read any, so it is not listed.
import { programName } from "../../../language/mod.ts";

interface Reader {
  readonly programs: string;
  /** Names and patterns, as `env` entries take them. */
  readonly variables: string;
  /** Words with which it reads variables of the user's choosing, or starts another program. */
  readonly unless?: RegExp;
}

const PROXIES = "*_PROXY *_proxy";
const WEB = `${PROXIES} SSL_CERT_* *_CA_BUNDLE`;
const SSH = "SSH_AUTH_SOCK SSH_ASKPASS* DISPLAY KRB5*";
const GPG = "GNUPGHOME GPG_*";
const GIT = `GIT_* ${SSH} ${GPG} ${WEB} XDG_* DBUS_SESSION_BUS_ADDRESS EDITOR VISUAL PAGER EMAIL GH_* GITHUB_TOKEN GCM_*`;
const AWS = "AWS_*";
const GOOGLE = "CLOUDSDK_* GOOGLE_*";
const AZURE = "AZURE_*";
/** A kubeconfig or a registry's login may start a cloud's credential helper. */
const CLOUDS = `${AWS} ${GOOGLE} ${AZURE} ${WEB} XDG_*`;

const READERS: readonly Reader[] = [
  {
    programs:
      "base64 basename cat chgrp chmod chown cmp cp cut dirname echo false head hostname id kill ln md5sum mkdir " +
      "mktemp mv nproc od paste pwd readlink realpath rm rmdir sha1sum sha256sum sha512sum shasum sleep tac tail " +
      "tee test touch tr true uname wc which whoami yes",
    variables: "",
  },
  { programs: "comm date diff join printf sed seq sort stat uniq", variables: "LC_*" },
  { programs: "df du ls", variables: "LC_* *BLOCK_SIZE LS_COLORS QUOTING_STYLE TIME_STYLE" },
  { programs: "egrep fgrep grep", variables: "LC_* GREP_*" },
  { programs: "awk gawk mawk", variables: "LC_* AWK*", unless: /ENVIRON|system|\||\s-f/ },
  { programs: "jq", variables: "JQ_* NO_COLOR", unless: /\benv\b|\$ENV|\s-\w*f|--from-file/ },
  { programs: "find", variables: "LC_*", unless: /-exec|-ok/ },
  { programs: "tar", variables: "TAR_OPTIONS TAPE COPYFILE_DISABLE GZIP XZ_* ZSTD_*" },
  { programs: "gzip gunzip zcat", variables: "GZIP" },
  { programs: "xz unxz", variables: "XZ_*" },
  { programs: "zip unzip", variables: "ZIP* UNZIP*" },
  { programs: "curl", variables: `${WEB} CURL_* NETRC XDG_CONFIG_HOME`, unless: /--variable/ },
  { programs: "wget", variables: `${WEB} WGETRC` },
  { programs: "ssh scp sftp ssh-add ssh-keygen", variables: SSH, unless: /SendEnv|ProxyCommand/ },
  { programs: "rsync", variables: `${SSH} RSYNC_*` },
  { programs: "gpg", variables: GPG },
  { programs: "git gh", variables: GIT, unless: /--config-env|\b(?:foreach|bisect run|--exec)\b/ },
  { programs: "aws", variables: `${AWS} ${WEB}` },
  { programs: "gcloud gsutil", variables: `${GOOGLE} BOTO_* ${WEB}` },
  { programs: "az", variables: `${AZURE} ${WEB}` },
  { programs: "kubectl", variables: `KUBECONFIG KUBE* ${CLOUDS}` },
  { programs: "helm", variables: `KUBECONFIG KUBE* HELM_* ${CLOUDS}` },
  {
    programs: "docker",
    variables: `DOCKER_* BUILDX_* BUILDKIT_* SOURCE_DATE_EPOCH DBUS_SESSION_BUS_ADDRESS ${SSH} ${CLOUDS}`,
    unless: /\b(?:compose|stack|bake)\b|\s-[a-z]*e|--env|--build-arg|--secret/,
  },
  { programs: "psql pg_dump pg_restore", variables: "PG* PSQL*", unless: /getenv/ },
  { programs: "mysql mysqldump", variables: "MYSQL_*" },
];

const wordsOf = (list: string): string[] => list.split(" ").filter((word) => word !== "");

const BY_NAME = new Map(READERS.flatMap((reader) => wordsOf(reader.programs).map((name) => [name, reader] as const)));

/** What a program reads when this text starts it. `*` among them means that it may read any. */
export function variablesReadBy(program: string, commandLine: string): string[] {
  // A file of the project may have any name.
  const isInstalled = !/[\\/]/.test(program) || /^\/(?:usr\/(?:local\/)?)?bin\//.test(program);
  const reader = isInstalled ? BY_NAME.get(programName(program)) : undefined;
  if (!reader) return ["*"];
  // Where a value stands for the subcommand or for all arguments, any of the words may be there.
  const mayHoldAnything = /proxy_args|\$\{?[@*]/.test(commandLine);
  const readsAny = reader.unless !== undefined && (mayHoldAnything || reader.unless.test(commandLine));
  return [...wordsOf(reader.variables), ...(readsAny ? ["*"] : [])];
}
