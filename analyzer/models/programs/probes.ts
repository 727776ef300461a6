// Programs that are run for their status. A simulation takes any other program to succeed, and these to go either way.

const ALWAYS =
  /^(?:[ef]?grep|zgrep|rg|cmp|gpgv|diff|test|\[|expr|pgrep|pidof|pkill|getent|tty|ping|mountpoint|dpkg-query|pg_isready)$/;

const CHECKS_SUMS = /(?:^| )(?:-[bctw]*c[bctw]*|--check)(?: |$)/;
const TESTS_ARCHIVE = /(?:^| )(?:-[a-z\d]*t[a-z\d]*|--test)(?: |$)/;

const each = (names: string, when: RegExp): [string, RegExp][] => names.split(" ").map((name) => [name, when]);

/** By program: the arguments, joined by blanks, with which it asks a question. */
const WHEN: ReadonlyMap<string, RegExp> = new Map([
  [
    "git",
    /(?:^| )(?:(?:diff\S*|ls-remote) .*--(?:quiet|exit-code)|(?:rev-parse|show-ref) .*(?:--verify|--quiet|--is-|--git-dir)|merge-base --is-ancestor|grep |check-ignore |cat-file -e|config --get|ls-files --error-unmatch)/,
  ],
  ["systemctl", /\b(?:is-[a-z-]+|status)\b/],
  ["dpkg", /^(?:-[slLS]|--status|--list|--compare-versions) /],
  ["rpm", /^-q/],
  ["apk", /^info -e/],
  ["brew", /^(?:list|ls) ./],
  ["pip", /^show /],
  ["pip3", /^show /],
  ["docker", /^(?:\w+ )?inspect /],
  ["jq", /(?:^| )(?:-[a-z]*e|--exit-status)/],
  ["nc", /(?:^| )-\w*z/],
  ["kill", /^-0 /],
  ["id", /(?:^| )[^- ]/],
  ["sudo", /^(?:-\w+ )*-[nvl]/],
  ["xcode-select", /^-p/],
  ...each("md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum cksum", CHECKS_SUMS),
  ...each("gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd lz4 unzip", TESTS_ARCHIVE),
  ...each("7z 7za 7zz", /^t /),
  ...each("gpg gpg2", /(?:^| )--verify /),
  ...each("minisign signify", /(?:^| )-V/),
  ["cosign", /^verify/],
  ["openssl", /^verify |^(?:dgst|sha\d+) (?:.* )?-verify | -checkend /],
  ["sort", /(?:^| )(?:-[bdfghinrsuMV]*[cC]|--check)/],
]);

export function isProbe(name: string, args: readonly string[]): boolean {
  return ALWAYS.test(name) || WHEN.get(name)?.test(args.join(" ")) === true;
}
