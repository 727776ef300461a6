import { memoised } from "../memoised.ts";

/** A set and not a regex, since compiling one this long would be a noticeable part of a short run. */
const CREDENTIAL_WORDS: ReadonlySet<string> = new Set(
  "SECRET SECRETS TOKEN TOKENS PASSWORD PASSWORDS PASSWD PASS PASSPHRASE CREDENTIAL CREDENTIALS CREDS APIKEY PAT AUTH AUTHORIZATION COOKIE JWT DSN KEY".split(
    " ",
  ),
);
const CREDENTIAL_ENDS = ["PASSWORD", "SECRET", "TOKEN", "_PW", "_PWD"];
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|ID|NAME|URL|URI|SOCK|TYPE|METHOD|MODE|LENGTH|COUNT|LIMIT|TTL|HOST|USER|ENABLED|PORT|DOMAIN|ENDPOINT|ISSUER|PROVIDER|PREFIX|ARN|SIZE|RATE|BINDINGS?)$|^(SKIP|USE|ENABLE|DISABLE|REQUIRE|NO)_/;
const HARMLESS =
  /^KEY$|(^|_)(MAX|MIN|NUM)_TOKENS$|(^|_)(PUBLIC|PUB|CACHE|SORT|PRIMARY|FOREIGN|PARTITION|PROJECT|ISSUE|OBJECT|S3)_KEY$|(^|_)(OLD|ORIG|ORIGINAL|PREV|START|INIT|INITIAL|CURRENT|SAVED)_PWD$/;
/** Secrets that are made to stand in a request's URL. */
const ADDRESS_OR_SIGNATURE = /(^|_)(WEB_?HOOK(_UR[IL])?|HOOK_UR[IL]|SIGNATURE(_\d+)?|SIG|CONNECTION_STRING)$/;

function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replaceAll("-", "_")
    .toUpperCase();
}

/** The last word may be numbered, as in `TOKEN2`. */
function hasCredentialWord(words: string): boolean {
  const each = words.replace(/(?<!\d)\d+$/, "").split("_");
  return each.some((word) => CREDENTIAL_WORDS.has(word)) || CREDENTIAL_ENDS.some((end) => words.endsWith(end));
}

/** Whether a variable's, binding's or argument's name says that its value is a password, a token or a key. */
export const isCredentialName = memoised((name) => {
  const words = wordsOf(name);
  return hasCredentialWord(words) && !ABOUT_A_SECRET.test(words) && !HARMLESS.test(words);
});

/** Whether the value of this name must not be shown: a credential, a webhook's URL or a signature. */
export const isSecretName = memoised((name) => isCredentialName(name) || ADDRESS_OR_SIGNATURE.test(wordsOf(name)));
