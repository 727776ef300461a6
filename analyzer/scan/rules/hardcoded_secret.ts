import { isCredentialName, type SourceFile, type Span } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import type { Hit, Rule } from "./rule.ts";

/** In each, the group `secret` is the secret itself. */
const SHAPES: readonly (readonly [what: string, shape: RegExp])[] = [
  ["a GitHub token", /\b(?<secret>gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,})/dg],
  ["an AWS access key", /\b(?<secret>(?:AKIA|ASIA)[A-Z\d]{16})\b/dg],
  ["a Slack token", /\b(?<secret>xox[abeprs]-[\w-]{10,})/dg],
  ["a Slack token", /hooks\.slack\.com\/services\/(?<secret>T\w+\/B\w+\/\w+)/dg],
  [
    "an API key",
    /\b(?<secret>(?:glpat-|npm_(?![a-z]+_)|pypi-AgE|hf_|dop_v1_|dckr_pat_|hvs\.|SG\.|AIza|[sr]k_live_|sk-)(?=[\w.-]{0,200}[A-Z\d])[\w.-]{20,})/dg,
  ],
  ["a signed token", /(?<![\w-])(?<secret>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg],
  [
    "a private key",
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<secret>(?:\\n|\s)+[A-Za-z\d+/=][A-Za-z\d+/=\s\\]{7,})/dg,
  ],
];
/** These count only if the value does not look like a stand-in. The group `name`, if any, must be a secret's name. */
const SETTINGS: readonly (readonly [what: string, shape: RegExp])[] = [
  ["a password in a URL", /:\/\/[^\s/:@"'$]{1,100}:(?<secret>[^\s/@"'$]{4,200})@/dg],
  ["a credential in a header", /\b(?:Bearer|Basic) (?<secret>(?=[\w.+/=-]{0,200}\d)[\w.+/=-]{16,})/dg],
  ["a password", /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[\w.@-]+:(?<secret>[^\s"'$]{4,})/dg],
  ["a password", /\bsshpass -p ?["']?(?<secret>[^\s"'$]{4,})/dg],
  [
    "a value",
    // It starts at the `=` and looks back for the name, or it would be tried on every word of the file.
    /=(?<=(?<![\w-])(?<name>[\w-]{3,80}) *=)(?: *["']|(?<! =))(?<secret>[^\s"'`,&\\]{7,})(?=["',&]|(?<!["'][^\s"']*)\s|$)/dg,
  ],
  [
    "a value",
    /^[ \t]*(?:env|export|set_env|with_header)[ \t]+["']?(?<name>[\w-]+)["']?[ \t]+["']?(?<secret>[^\s"'`]{8,})["']?[ \t]*(?:#.*)?$/dgm,
  ],
  ["a value", /(?<name>--(?:password|token|api-key|secret)) ["']?(?<secret>[^\s"'`-][^\s"'`]{7,})/dg],
  [
    "a default",
    /^[ \t]*arg[ \t]+(?<name>[\w-]+)\n(?:[ \t]*(?:type|description)\b.*\n){0,2}[ \t]*default[ \t]+["']?(?<secret>[^\s"']{8,})/dgm,
  ],
];
const STAND_IN =
  /[$<>{}%*]|^[./~@]|^\w+:\/\/|change.?me|example|placeholder|your[-_]|xxxx|dummy|redacted|^[A-Z]+(?:_[A-Z]+)+$|\.\w{2,4}$/;
/** Plain words are a name or a mode, except as a password. */
const PLAIN_WORDS = /^[a-z]+(?:[-_./][a-z]+)*$/;

function looksReal(secret: string, name: string): boolean {
  return (
    !STAND_IN.test(secret) &&
    (!PLAIN_WORDS.test(secret) || (/pass(?:word|wd|phrase)$/i.test(name) && secret.length >= 10))
  );
}

function* secretsOf(file: SourceFile): Iterable<Hit & { readonly span: Span }> {
  const ends = new Set<number>();
  for (const entry of [...SHAPES, ...SETTINGS]) {
    const [kind, shape] = entry;
    // `matchAll` copies its expression, which costs more than the search in a short file.
    if (file.text.search(shape) < 0) continue;
    for (const { groups: { name, secret = "" } = {}, indices } of file.text.matchAll(shape)) {
      if (name !== undefined && !isCredentialName(name.replace(/^-+/, ""))) continue;
      const [start = 0, end = 0] = indices?.groups?.secret ?? [];
      if (ends.has(end) || (SETTINGS.includes(entry) && !looksReal(secret, name ?? ""))) continue;
      ends.add(end);
      const what = name === undefined ? kind : `${kind} for ${name}`;
      // A private key is reported on the line of its header.
      const header = kind === "a private key" ? (indices?.[0]?.[0] ?? start) : start;
      yield { span: { file, start: header, end }, message: `${what} stands in the source`, subject: what };
    }
  }
}

export const hardcodedSecret: Rule = {
  id: "hardcoded-secret",
  severity: "med",
  summary: "A secret stands in the source.",
  explanation:
    "Everyone who can read the file or its history has the secret. This covers tokens and private keys of well-known " +
    "shapes, passwords in URLs, and a literal given to a secret-named binding, variable, option or header. Paths, " +
    "placeholders and plain words are no finding. Reports never repeat the secret.",
  fix: "revoke it, and read the new one from a variable that `requires` declares",
  fixInScript: "revoke it, and read the new one from an environment variable",
  flagged: example("psql -h db.example", { modifiers: 'env PGPASSWORD "k3Xv9-Qm27rT"' }),
  safe: example("psql -h db.example", { modifiers: 'env PGPASSWORD "${DB_PASSWORD}"' }),
  judgeText: secretsOf,
};
