import { holesOf, memoised, originsOf, type Place, placeText, show, showPlace } from "../../../language/mod.ts";
import { holdsDownload } from "../../models/programs/origins.ts";
import { lineOf, spanKey } from "../fact_places.ts";
import type { Store } from "../review/downloads.ts";
import { named } from "../review/names.ts";
import { example } from "./_examples.ts";
import { normalPath } from "./_places.ts";
import { conductOf, plain } from "./_traces.ts";
import type { Hit, Rule } from "./rule.ts";

const START_UP = "a shell start-up file";

/** A path that starts with unknown text may be in the home directory. */
const STARTING_POINTS: readonly (readonly [what: string, path: RegExp, content?: RegExp])[] = [
  [
    START_UP,
    /^[~*]\/\.(?:bash(?:rc|_profile|_login|_logout|_aliases)|profile|(?:t?c|m?k|a|ya|xon)?shrc|login|xinitrc|xprofile|xsession\w*|pam_environment)$/,
  ],
  // ZDOTDIR moves zsh's files, commonly to one of these.
  [START_UP, /^[~*]\/(?:\.config\/zsh\/|\.zsh\/)?\.z(?:shrc|shenv|profile|login|logout)$/],
  [
    START_UP,
    /^[~*]\/(?:\.\*rc$|\.(?:bashrc|zshrc|profile)\.d\/|\.config\/(?:environment\.d|elvish\/rc|xonsh\/rc)|\.oh-my-zsh\/custom\/)|[_/]profile\.ps1$/i,
  ],
  // Of its functions, fish calls those named `fish_…` by itself.
  [START_UP, /^(?!\.\/|\$\{temp_dir).*\/fish\/(?:config\.fish|(?:vendor_)?conf\.d|functions\/fish_\w+\.fish$)/],
  [START_UP, /^(?!\.\/|\$\{temp_dir).*\/nushell\/(?:\w+\.nu$|(?:vendor\/)?autoload\/)/],
  [
    START_UP,
    /^\/etc\/(?:profile(?:\.d(?:\/.*)?)?|bash\.bashrc|bashrc|zsh\/.*|zsh(?:rc|env)|zprofile|environment|update-motd\.d\/.*)$/,
  ],
  // Where the path tells nothing, the line that is written does, unless it is part of a program.
  [
    "what looks like a shell start-up file",
    /^\*$/,
    /^(?!#!)(?:[^]*\n)?[ \t]*(?:export PATH=|eval "\$\(|fish_add_path )/,
  ],
  ["a schedule", /^\/(?:etc\/(?:cron[^/]*|anacrontab|periodic)|var\/(?:spool\/(?:cron|at)|at\/tabs))(?:\/|$)/],
  [
    "a service",
    /^(?:\/etc|\/run|(?:\/usr(?:\/local)?)?\/lib|[~*]\/\.config|[~*]\/\.local\/share)\/systemd\/|^(?:\/usr\/local)?\/etc\/(?:init(?:\.d)?|rc[^/]*|sv|udev\/rules\.d|supervisor|apt\/apt\.conf\.d)(?:\/|$)/,
  ],
  [
    "a login item",
    /^(?:[~*]|\/System)?\/Library\/(?:Launch(?:Agents|Daemons)|StartupItems)(?:\/|$)|^(?:[~*]\/\.config|\/etc\/xdg)\/autostart(?:\/|$)|Start Menu\/Programs\/Startup/i,
  ],
  ["the PATH of every later session", /^\/etc\/paths(?:\.d\/.+)?$/],
  [
    "a source of packages, or a key that is trusted for one",
    /^\/etc\/(?:apt\/(?:sources\.list(?:\.d\/.+)?|trusted\.gpg|(?:keyrings|trusted\.gpg\.d)\/.+)|(?:yum\.|zypp\/)repos\.d\/.+|apk\/(?:repositories|keys\/.+)|pacman\.conf|pki\/rpm-gpg\/.+|xbps\.d\/.+)$|^\/usr\/share\/keyrings\/./,
  ],
  [
    "a certificate authority that is trusted",
    /^\/(?:usr\/(?:local\/)?share\/ca-certificates|etc\/(?:pki\/ca-trust\/source|ca-certificates\/trust-source))\/./,
  ],
  ["a setting that is applied at boot", /^\/etc\/(?:fstab|sysctl\.conf|(?:sysctl|modprobe|tmpfiles)\.d\/.+)$/],
  ["a kernel module to load at boot", /^\/etc\/modules(?:-load\.d\/.+)?$/],
  ["the keys that may log in", /^(?!\.\/|\$\{temp_dir).*\/\.ssh\/authorized_keys2?$|^\/etc\/ssh\/sshd_config/],
  ["a script that ssh runs", /^[~*]\/\.ssh\/rc$/],
  ["a command that ssh runs", /^[~*]\/\.ssh\/config$/, /(?:Proxy|Local)Command/i],
  ["a git hook", /(?:^|\/)\.git\/hooks(?:\/(?!.*\.sample$)|$)|\/\.husky\/|^~\/\.(?:config\/git|git-templates?)\/hooks/],
  ["a command that git runs", /(?:\/\.gitconfig|\/\.?git\/config)$/, /hooksPath|fsmonitor|sshCommand|=\s*"?!/i],
  [
    "code that every program loads",
    /^\/etc\/ld\.so\.preload$|\/(?:site|user)customize\.py$|site-packages\/[^/]+\.pth$/,
  ],
];

/** Whoever made a download chose the names in it, and these directories hold starting points under fixed names. */
const HOLDERS: readonly (readonly [what: string, directory: RegExp])[] = [
  ["the keys that may log in", /^[~*]\/\.ssh(?:\/\*)?$|^\/etc\/ssh(?:\/\*)?$/],
  ["shell start-up files", /^~$|^[~*]\/\.config\/(?:fish|zsh|nushell)(?:\/\*)?$/],
  ["services and login items", /^~\/(?:\.config|Library)$|^\/(?:etc|Library)$/],
  ["the sources of packages", /^\/etc\/(?:apt|apk|zypp)(?:\/\*)?$/],
];

const isMeantDownload = ({ content, isAccident }: Store): boolean => !isAccident && holdsDownload(content);

const fills = (held: string): string => `lets a download choose its file names in a directory that holds ${held}`;

/** A pattern such as `.*` leaves the name to the download, just as unpacking into the directory does. */
function withoutAnyName(place: Place): Place {
  const last = place.segments.at(-1);
  const isAnyName = typeof last === "string" && /^\.?(?:\?|\[[^\]]+\])*\*$/.test(last);
  return isAnyName ? { ...place, segments: place.segments.slice(0, -1) } : place;
}

function hitAt(place: Place, cause: string): Hit {
  return { message: `${cause}: ${named(placeText(place))}`, subject: `${cause}: ${showPlace(place)}`, cause };
}

/** The file systems of macOS and Windows ignore case. */
const isAt = (path: string, where: RegExp): boolean => where.test(path) || where.test(path.toLowerCase());

/** A store at a directory fills it. */
const startingPointsAt = memoised((path) =>
  STARTING_POINTS.filter(([, where]) => isAt(path, where) || isAt(`${path}/*`, where)),
);

/** What a store at this path does to what runs later. */
function causeOf(path: string, store: Store): string | undefined {
  const written = startingPointsAt(path).find(([, , line]) => line?.test(show(store.content)) ?? true)?.[0];
  if (written) return `writes ${written}`;
  if (!isMeantDownload(store)) return undefined;
  const [held] = HOLDERS.find(([, where]) => isAt(path, where)) ?? [];
  return held && fills(held);
}

export const persistence: Rule = {
  id: "persistence",
  severity: "high",
  summary: "Changes what runs later.",
  explanation:
    "What is put here keeps running after the command has ended, outside every limit of the run: shell start-up " +
    "files (also through `add_to_path`), cron and other schedulers, services and login items, `authorized_keys`, " +
    "git hooks, the sources and keys of package managers, trusted certificate authorities, kernel modules and " +
    "settings, containers that restart, and a line such as `export PATH=…` in a file of unknown name. It also counts if a " +
    "download is unpacked where such files lie, as in `~/.ssh`, `~` or `/etc`, unless the command names " +
    "harmless members. Reading or listing them is no finding.",
  fix: "print the line or the command, and let the user add it",
  fixInScript: "check that this should outlast the script, or print the line and let the user add it",
  flagged: example('append_line "${HOME}/.bashrc" "export APP_MODE=dev"'),
  safe: example('append_line "${HOME}/.config/app/settings" "mode=dev"'),
  judgeFact: {
    conduct: (fact) => (fact.conduct === "persists" ? conductOf(fact) : undefined),
    store(fact) {
      if (!fact.effect.place || !("path" in fact.effect)) return undefined;
      const { place, path } = fact.effect;
      if (holesOf(path).some(({ id }) => id === "shell_rc")) return plain("writes the user's shell start-up file");
      const directory = withoutAnyName(place);
      const cause =
        causeOf(normalPath(place), fact) ?? (directory === place ? undefined : causeOf(normalPath(directory), fact));
      return cause === undefined ? undefined : hitAt(place, cause);
    },
  },
  // Where one download may go into `/usr/local`, `/usr` or `/`, that is only the prefix above the PATH's `/bin`.
  *judgeFacts(facts) {
    const stores = facts.filter((fact) => fact.kind === "store");
    const storesAt = (path: string): Store[] =>
      stores.filter(({ effect: { place } }) => place?.anchor === "/" && showPlace(withoutAnyName(place)) === path);
    const keyOf = (store: Store): string =>
      [spanKey(lineOf(store)), ...originsOf(store.content).map(({ name }) => name)].join();
    for (const fact of storesAt("/").filter(isMeantDownload)) {
      const isPrefix = ["/usr", "/usr/local"].every((path) =>
        storesAt(path).some((other) => keyOf(other) === keyOf(fact)),
      );
      if (fact.effect.place && !isPrefix) yield { ...hitAt(fact.effect.place, fills("the whole system")), fact };
    }
  },
};
