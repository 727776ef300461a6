// Programs that are run for their status. A simulation takes any other program to succeed, and these to go either way.

const ALWAYS =
  /^(?:[ef]?grep|zgrep|rg|cmp|diff|test|\[|expr|pgrep|pidof|pkill|getent|tty|ping|mountpoint|dpkg-query|pg_isready)$/;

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
]);

export function isProbe(name: string, args: readonly string[]): boolean {
  return ALWAYS.test(name) || WHEN.get(name)?.test(args.join(" ")) === true;
}
