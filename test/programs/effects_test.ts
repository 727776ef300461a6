// Runs harmless command lines for real, in a folder of their own and against a loopback server, and holds the scan's
// hosts and writes to what happened: nothing that happened is missing, and nothing that is named is made up.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { command, scanSource } from "../../analyzer/scan/_test_scan.ts";
import { unlessInstalled } from "./installed.ts";

/** `URL` and `PORT` stand for those of the server. */
const LINES = [
  "curl -sS URL/a.txt",
  "curl -sSO URL/a.txt",
  "curl -sS -O URL/a.txt -o second URL/b.txt",
  "curl -sS -O URL/a.txt URL/b.txt",
  "curl -sS --remote-name-all URL/a.txt URL/b.txt?v=1",
  "curl -sS --output-dir dir -O URL/a.txt",
  "curl -sS --speed-limit 1 --speed-time 30 --retry 2 -D head -c jar -o out URL/a.txt",
  "curl -sS --proxy URL -o out URL/a.txt",
  "wget -q --waitretry 5 --read-timeout 20 URL/a.txt",
  "wget -q URL/",
  "wget -q URL/a.txt?v=1",
  "wget -o log -P dir URL/a.txt",
  "wget -q --output-doc=out URL/a.txt",
  "wget -qO- URL/a.txt",
  "wget -q --spider URL/a.txt",
  "git clone -q --jobs 4 URL/repo.git",
  "git clone -q --bare URL/repo.git",
  "git -C dir -C sub clone -q -o upstream URL/repo.git copy",
  "git ls-remote URL/repo.git",
  "git init -q -b trunk fresh",
  "git config --global user.name perch",
  "git config --file settings a.b c",
  "tar czf out.tgz -C dir .",
  "tar -xf pack.tar --strip-components 1 -C dir",
  "tar -tf pack.tar",
  "tar -cf out.tar --remove-files one",
  "zip -qr out dir",
  "unzip -q pack.zip -d fresh",
  "unzip -l pack.zip",
  "gzip one",
  "gzip -k -S .z one",
  "gzip -d three.gz",
  "xz -T 1 one",
  "rsync -a dir/ fresh --timeout 30",
  "rsync -a --log-file log one two dir",
  "rsync -an dir fresh",
  "cp -t dir one two",
  "cp -b one two",
  "mv one dir/",
  "install -m 755 -D one fresh/bin/tool",
  "install -m 700 -d fresh other",
  "ln -s one link",
  "mkdir -p -m 700 fresh/deep",
  "touch -m -d 2020-01-01 one",
  "chmod -x one",
  "truncate -s 1 one",
  "rm -r dir",
  "dd if=one of=out bs=1",
  "tee -a one out < two",
  "sort -f -k 1 -o out one",
  "uniq -f 1 one out",
  "split -l 1 one part",
  "head -n 1 one",
  "sed -i.bak s/a/b/ one",
  "sed -n 's/a/b/w out' one",
  "sed -e '1w out' -e '/a/d' one",
  "awk '{ print > \"out\" }' one",
  "awk '$1 > 2 { print ($1 > 3) }' one",
  "patch -s one change.diff",
  "find dir -fprint out",
  "echo one | xargs --max-chars 100 rm",
  "env -C dir timeout -s KILL 60 nice -n 1 touch out",
  "flock -w 5 lock touch out",
  "sha256sum one",
  "openssl dgst -sha256 -out out one",
  "curl -sS --create-dirs -o fresh/out URL/a.txt",
  "curl -sS --trace-ascii trace --stderr log --etag-save tag URL/a.txt",
  "curl -sS -T one URL/",
  "wget -q -a log --save-cookies jar --keep-session-cookies -O out URL/a.txt",
  "git clone -q --separate-git-dir own URL/repo.git copy",
  "tar -cf out.tar -g snapshot dir",
  "rsync -a --remove-source-files one dir/",
  "rsync -a --write-batch=batch one dir/",
  "cp --parents dir/sub/file dir",
  "mv -b one two",
  "mv -T dir fresh",
  "ln -t dir one",
  "link one out",
  "unlink one",
  "rm dir/sub/file && rmdir -p dir/sub",
  "mkfifo -m 600 pipe",
  "shred -u -n 1 one",
  "shuf -n 1 -o out one",
  "nohup cp one out",
  "stdbuf -o L cp one out",
  "tsort one",
  "unexpand -t 4 one",
  "sum one",
  "mktemp",
  "mktemp -d -t job.XXXXXX",
  "mktemp -p dir",
  "mktemp job.XXXXXX",
  "cp two dir/one && rsync -ab --backup-dir=../old one dir/",
  "ssh -F /dev/null -o BatchMode=yes -E log -p PORT -l guest 127.0.0.1 true || true",
  "kubectl --request-timeout 5s --server URL get --raw=/a.txt",
  "kubectl config set-context shop",
  "npm run build -- out",
  "npm --loglevel error run --ignore-scripts build out",
  "npm config set fund false",
];

/** The table knows only a part of what these do, and must say so. */
const PARTLY_KNOWN = [
  "pip3 download --timeout 5 --log log --index-url URL/simple kiln || true",
  "npm --fetch-retries=0 --registry URL view kiln || true",
  "awk '{ print > $1 }' one",
  "csplit -s one 2",
];

const PACKAGE = JSON.stringify({ scripts: { prebuild: "mkdir fresh", build: "cp one", postbuild: "rm two" } });

const SETUP = `mkdir -p work/dir/sub home tmp && cd work
printf 'a\\nb\\n' > one; echo c > two; echo d > dir/sub/file; echo e | gzip > three.gz; chmod +x one
echo '${PACKAGE}' > package.json
printf '1c1\\n< a\\n---\\n> z\\n' > change.diff; tar cf pack.tar dir; if command -v zip; then zip -qr pack.zip dir; fi
cd ../..; git init -q source; git -C source -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a
git clone -q --bare source repo.git; git -C repo.git update-server-info`;

const root = mkdtempSync(join(tmpdir(), "perch-effects-"));
const template = join(root, "template");
let connections = 0;

const server = createServer(({ url = "" }, response) => {
  const { pathname } = new URL(url, "http://127.0.0.1");
  const file = join(root, pathname);
  if (!pathname.startsWith("/repo.git/")) response.setHeader("set-cookie", "a=b").end("answer\n");
  else if (existsSync(file)) response.end(readFileSync(file));
  else response.writeHead(404).end();
});
server.on("connection", () => (connections += 1));

/** Programs keep their own caches out of sight, and look for no newer version or registry of their own. */
const SETTINGS = {
  npm_config_update_notifier: "false",
  npm_config_cache: join(root, "npm"),
  KUBECACHEDIR: join(root, "kube"),
  PIP_CONFIG_FILE: "/dev/null",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
};

function run(script: string, cwd: string, folder: string) {
  const env = { ...SETTINGS, PATH: process.env.PATH, HOME: join(folder, "home"), TMPDIR: join(folder, "tmp") };
  return promisify(execFile)("sh", ["-ec", script], { cwd, env });
}

/** The state of each path, which is named as the scan names it. A folder counts as changed only if it comes or goes. */
function snapshot(folder: string): Map<string, string> {
  const places = Object.entries({ work: ".", home: "~", tmp: "${temp_dir}" });
  return new Map(
    places.flatMap(([name, shown]) =>
      readdirSync(join(folder, name), { recursive: true, encoding: "utf8" }).map((path) => {
        const stats = lstatSync(join(folder, name, path));
        return [
          `${shown}/${path}`,
          stats.isDirectory() ? "folder" : `${stats.ino} ${stats.mode} ${stats.mtimeMs} ${stats.size}`,
        ];
      }),
    ),
  );
}

function covers(written: string, path: string): boolean {
  const pattern = written.replaceAll(/[$.?{}]/g, "\\$&").replaceAll("*", ".*");
  // The folders that lead to a new file are made with it.
  return new RegExp(`^${pattern}(?:/|$)`).test(path) || written.startsWith(`${path}/`);
}

before(async () => {
  if (unlessInstalled("git")) return;
  mkdirSync(template);
  await run(SETUP, template, template);
  await once(server.listen(0, "127.0.0.1"), "listening");
});

after(() => {
  server.close();
  rmSync(root, { recursive: true });
});

for (const [index, row] of [...LINES, ...PARTLY_KNOWN].entries()) {
  const skip = unlessInstalled("git", row.split(" ")[0], ...(row.includes(".zip") ? ["zip"] : []));
  test(`the scan says what \`${row}\` does`, { skip }, async () => {
    const line = row.replaceAll("URL", "http://127.0.0.1:PORT").replaceAll("PORT", server.address().port);
    const folder = join(root, String(index));
    cpSync(template, folder, { recursive: true });
    const earlier = snapshot(folder);
    connections = 0;
    await run(line, join(folder, "work"), folder);
    const later = snapshot(folder);
    const changed = [...new Set([...earlier.keys(), ...later.keys()])].filter(
      (path) => earlier.get(path) !== later.get(path),
    );

    const readScript = (path) => (path === "package.json" ? PACKAGE : undefined);
    const { inferred, described } = scanSource(command("main", `shell ${JSON.stringify(line)}`), {
      readScript,
    }).reach();
    assert.deepEqual(
      {
        hosts: described.hosts,
        isPartlyKnown: inferred.unknown_reach.length > 0,
        missing: changed.filter((path) => !inferred.write_roots.some((written) => covers(written, path))),
        madeUp: described.write_roots.filter((written) => !changed.some((path) => covers(written, path))),
      },
      {
        hosts: connections > 0 ? ["127.0.0.1"] : [],
        isPartlyKnown: PARTLY_KNOWN.includes(row),
        missing: [],
        madeUp: [],
      },
    );
  });
}
