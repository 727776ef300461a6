// Inline Python, JavaScript, Perl, Ruby, PHP and PowerShell is not parsed, and so is always reported as unseen. This
// looks only for pairs of signs that make it worse than that: a fetch beside an `eval`, a socket beside a shell.
import { concat, show, type Text } from "../../../language/mod.ts";
import type { Call } from "./call.ts";
import { isUncheckedDownload, MAY_PASS } from "./origins.ts";

const FETCHES =
  /\burlopen\b|\burlretrieve\b|\b(?:requests|httpx|axios|https?)['")]*\.(?:get|post|put|request)\b|\bfetch\s*\(|Net::HTTP|open-uri|URI\.open|LWP::|HTTP::Tiny|\bcurl_exec\b|file_get_contents\s*\(\s*['"]http|\bDownload(?:String|Data|File)\b|\bUpload(?:String|Data|File)\b|\bInvoke-(?:WebRequest|RestMethod)\b|\b(?:iwr|irm)\b/i;
const EVALUATES =
  /(?<![.\w])(?:exec|eval|instance_eval)\b\s*[(\w$]|\bFunction\s*\(|\brunIn(?:This|New)Context\b|\(\s*eval\s*\)|\bInvoke-Expression\b|\biex\b|scriptblock\]::Create|\bos\.system\b|\bexecSync\b|\b(?:pickle|marshal)\.loads\b/i;
const DECODES =
  /\bb(?:16|32|64|85)decode\b|\batob\s*\(|['"](?:base64|hex|rot.?13)['"]|\bbase64_decode\b|\bdecode_?(?:base)?64\b|\bfromhex\b|\bunhexlify\b|\bFromBase64String\b|\bfromCharCode\b|\bgzinflate\b|\bzlib\.decompress\b|\bpack\s*\(?\s*['"]H/i;
const SOCKETS =
  /\bsocket\s*\(|\bcreate_connection\b|\bfsockopen\b|\bTCP(?:Socket|Client|Listener|Server)\b|IO::Socket|require ?\(?['"]socket['"]|require\(['"](?:node:)?net['"]\)|\bnet\.(?:connect|Socket|createConnection|createServer)\b|\/inet[46]?\/(?:tcp|udp)\//i;
const SHELLS =
  /\bdup2\b|\bpty\.spawn\b|\/bin\/(?:ba|z|da)?sh\b|['"](?:ba|z)?sh(?: -i)?['"]|\bcmd\.exe\b|\bpopen\b|\bproc_open\b|\biex\b|\bInvoke-Expression\b|\|&\s*getline/i;
const WHOLE_ENVIRONMENT = /\bos\.environ\b(?!\s*\[|\.get)|\bprocess\.env\b(?![.[])|\bENV\.to_|%ENV\b|\benv:(?![\w{])/i;
const VARIABLES = /(?:\benviron(?:\.get)?\s*[[(]|\bgetenv\s*\(|\bprocess\.env[.[]|\bENV[[{]|\$env:)\s*['"]?(\w+)/gi;
const KEY_PATHS = /(?<![\w./-])~?\/[\w./-]{0,200}\.(?:ssh|aws|kube|gnupg|docker|netrc|npmrc)\b[\w./-]*/g;
const COMMANDS = /\b(?:system|popen|execSync|shell_exec|passthru|getoutput)\s*\(?\s*(['"])(.+?)\1/g;
const TREE_REMOVALS = /\b(?:rmtree|rm_rf|rm_r|rmSync)\s*\(?\s*(?:os\.path\.expanduser\()?(['"])(.+?)\1/g;
const SKIPS_TLS =
  /verify\s*=\s*False|_create_unverified_context|rejectUnauthorized\s*:\s*false|VERIFY_NONE|-SkipCertificateCheck/i;
const BECOMES_ROOT = /\bsetuid\s*\(\s*0\s*\)|with administrator privileges/;
const WRITES =
  /,\s*['"](?:[aw][b+]?|>>?)['"]|\b(?:append|write)File|\bwrite_text\b|\bFile\.write\b|\bfile_put_contents\b/;
const QUOTED_PATHS = /['"](~\/|\/etc\/|\.git\/|\/?(?=\.\w+(?:rc|profile)\b|\.ssh\/))([\w./-]+)['"]/g;
const QUOTED_WORDS = /['"]([\w./*-]{1,200})['"]/g;
const LOADS = /\b(?:require|import|load|do|include)\b|^\s*\. /;
const CODE_FILES = /[\w./-]{1,200}\.(?:py|[cm]?js|rb|pl|php|lua|ps1)\b|(?<=\bimport )\w+/g;
const URLS = /\bhttps?:\/\/[^\s'"`)<>;|]+/g;

function fromHome(call: Call, path: string): Text {
  return path.startsWith("~") ? concat(call.directory("home_dir"), path.slice(1)) : path;
}

/** The secrets that the code names. With a request beside them, they are taken to be in it. */
function namedData(call: Call, source: string): Text {
  return concat(
    WHOLE_ENVIRONMENT.test(source) ? call.unknown("env", "*") : "",
    ...[...source.matchAll(KEY_PATHS)].map(([path]) => call.read(fromHome(call, path))),
  );
}

function readRequests(call: Call, code: Text, source: string): Text {
  const urls = source.match(URLS) ?? [];
  const answers = urls.length > 0 ? urls.map((url) => call.fetch(url)) : [call.unknown("network", "*")];
  if (EVALUATES.test(source)) call.code(concat(...answers), "stream");
  const to = urls[0] ?? "*";
  call.send(to, "body", namedData(call, source));
  const variables = concat(code, ...[...source.matchAll(VARIABLES)].map(([, name = ""]) => call.variable(name)));
  if (/authorization|bearer|api-?key/i.test(source)) call.sendHeader(to, "Authorization", variables);
  else call.send(to, "body", variables);
  return concat(...answers);
}

/** Records what the signs in inline code show. Gives what the code fetches, decodes or takes from key stores, which it may print. */
export function readForeignCode(call: Call, code: Text): Text {
  const source = show(code);
  if (source === "*") return "";
  call.exposeTo([code, ...[...source.matchAll(QUOTED_WORDS)].map(([, word = ""]) => word)]);
  if (SOCKETS.test(source) && SHELLS.test(source))
    call.conduct("serves-shell", "runs code that joins a shell to a socket");
  const obtained = FETCHES.test(source) ? readRequests(call, code, source) : namedData(call, source);
  if (EVALUATES.test(source)) {
    if (DECODES.test(source)) call.code(call.decode(""), "stream");
    if (call.input !== undefined && /\bstdin\b|\$input\b|<>|readFileSync\(0/i.test(source))
      call.code(call.input, "stream");
  }
  for (const name of EVALUATES.test(source) || LOADS.test(source) ? (source.match(CODE_FILES) ?? []) : []) {
    const path = name.includes(".") ? name : `${name}.py`;
    if (call.mayHaveStored(path.replace(/.*\//, "")))
      call
        .peek(path)
        .filter(isUncheckedDownload)
        .forEach((text) => call.code(text, "stream"));
  }
  if (SKIPS_TLS.test(source)) call.conduct("skips-tls", "runs code that turns certificate checks off");
  if (BECOMES_ROOT.test(source)) call.conduct("elevates", "runs code that becomes root");
  if (/make (?:new )?login item/.test(source)) call.conduct("persists", "runs code that adds a login item");
  for (const [, start = "", rest = ""] of WRITES.test(source) ? source.matchAll(QUOTED_PATHS) : []) {
    // A dot file's name alone is taken to be joined to the home directory.
    call.write(fromHome(call, (start.length > 1 ? start : "~/") + rest), call.output(), { append: true });
  }
  for (const [, , script = ""] of source.matchAll(COMMANDS)) call.shell(script);
  for (const [, , path = ""] of source.matchAll(TREE_REMOVALS)) call.wipe(fromHome(call, path), "removes");
  return DECODES.test(source) ? call.decode(concat(obtained, call.input ?? "")) : obtained;
}

/** An interpreter of another language runs code from its command line. */
export function runForeignCode(call: Call, code: Text): Text {
  call.opaque(`inline code for ${call.label}`);
  call.unknownReach();
  call.code(code);
  const obtained = readForeignCode(call, code);
  const mayPrint = obtained === "" ? "" : call.derive([obtained], `${MAY_PASS}${call.label}`);
  return call.transform(call.input ?? "", mayPrint);
}
