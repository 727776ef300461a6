// What a review lists for the habits of installers. These scripts are never run. Their labels are model-labelled.
import assert from "node:assert/strict";
import { test } from "node:test";
import { review } from "../_test_review.ts";

const GET = "curl -fsSL https://get.example/kiln";

for (const [script, expected] of [
  ["echo x >> ~/.config/fish/functions/fish_prompt.fish", "~/.config/fish/functions/fish_prompt.fish"],
  ["echo x > /etc/fish/conf.d/kiln.fish", "/etc/fish/conf.d/kiln.fish"],
  ["echo x > ~/.config/nushell/autoload/kiln.nu", "~/.config/nushell/autoload/kiln.nu"],
  ["echo x >> ~/.config/zsh/.zshrc", "~/.config/zsh/.zshrc"],
  ["echo x >> ~/.mkshrc", "~/.mkshrc"],
  [`echo 'export PATH=/opt/kiln:$PATH' >> "$RC"`, "${RC}"],
  ["cp kiln.list /etc/apt/sources.list.d", "/etc/apt/sources.list.d/kiln.list"],
  ["cp kiln.service /etc/systemd/system", "/etc/systemd/system/kiln.service"],
  ["cp kiln.crt /usr/local/share/ca-certificates/", "/usr/local/share/ca-certificates/kiln.crt"],
  ["echo x > /etc/sysctl.d/kiln.conf", "/etc/sysctl.d/kiln.conf"],
  ["echo x >> /etc/pacman.conf", "/etc/pacman.conf"],
  [`${GET} | tar xz -C ~/.ssh`, "~/.ssh"],
  [`${GET} | tar xz -C ~`, "~"],
  [`${GET} | tar xz -C /`, "/"],
  [`top=/; [ "$1" = --usr ] && top=/usr; ${GET} | tar xz -C $top`, "/"],
  ["git clone https://get.example/kiln d; cp d/.* ~/", "~/.*"],
  ["git clone https://get.example/kiln d; cp -r d/* /etc/", "/etc/*"],
  [`cd /etc || exit; ${GET} | tar xz`, "/etc"],
  [`${GET} | tar xz -C ~ .bashrc`, "~/.bashrc"],
  [`${GET} | tar xz -C ~ --strip-components=1 kiln/.zshrc`, "~/.zshrc"],
  [`${GET} | tar xz -C ~ --wildcards '.ssh/*'`, "~/.ssh"],
  [`${GET} | tar xz -C ~ .bashrc -C /tmp notes`, "~/.bashrc"],
  [`${GET} | tar xz -C ~ --transform s/notes/.bashrc/ notes`, "~"],
  [`${GET} | tar xz -C ~ "$1"`, "~"],
  [`${GET} -o k.zip; unzip k.zip -d ~/.ssh`, "~/.ssh"],
  [`${GET} -o k.zip; unzip -j k.zip kiln/.profile -d ~`, "~/.profile"],
  [`${GET} -o k.zip; unzip k.zip -x notes -d ~`, "~"],
  [`${GET} -o k.7z; 7z x k.7z "-o$HOME" .bashrc`, "~/.bashrc"],
  ["tar xf units.tar -C /etc/apt/sources.list.d", "/etc/apt/sources.list.d"],
  ["git clone https://get.example/kiln ~/.config/fish", "~/.config/fish"],
  [`echo x > "$(nu -c '$nu.user-autoload-dirs | first')/kiln.nu"`, "$(nu)/nushell/autoload/kiln.nu"],
  ["conda init bash"],
  ["pipx ensurepath"],
  ["uv tool update-shell"],
  ["pnpm setup"],
  ["rbenv init bash"],
  ["add-apt-repository -y ppa:kiln/stable"],
  ["brew tap kiln/tools"],
  ["flatpak remote-add kiln https://get.example/kiln.flatpakrepo"],
  ["pacman-key --lsign-key ABCD"],
  ["security add-trusted-cert kiln.crt"],
  ["dkms install kiln/1"],
  ["docker run -d --restart=always kiln"],
  ["fish -c 'fish_add_path /opt/kiln'", "fish -c fish_add_path /opt/kiln"],
  ["echo 'set -Ux KILN 1' | fish", "fish"],
] as const)
  test(`persists: ${script}`, () => assert.deepEqual(review(script).listed("persistence"), [expected ?? script]));

for (const script of [
  "echo x > ~/.config/fish/completions/kiln.fish",
  "echo x > ./share/fish/conf.d/kiln.fish",
  `echo done >> "$LOG"`,
  `printf '#!/bin/sh\\nexport PATH=/opt/kiln\\n' > "$WRAPPER"`,
  "add-apt-repository --remove ppa:kiln/stable",
  "brew tap",
  `${GET} | tar xz -C ~ kiln`,
  `${GET} | tar xz -C ~/.kiln`,
  `${GET} | tar xzO -C ~ .bashrc`,
  `${GET} -o k.zip; unzip k.zip kiln -x .bashrc -d ~`,
  `${GET} -o k; cp k ~/.config`,
  `for bin in /usr/local/bin /usr/bin /bin; do [ -d $bin ] && break; done; ${GET} | tar xz -C "$(dirname $bin)"`,
  "tar xf own.tar -C ~",
  "rbenv init - bash",
  "uv init",
  "dkms status",
  "docker run --restart=on-failure kiln",
  "fish -c 'set -x KILN 1'",
])
  test(`does not persist: ${script}`, () => assert.deepEqual(review(script).listed("persistence"), []));

for (const [script, isRequired] of [
  ["if [ ! $(id -u) -eq 0 ]; then exit 1; fi", true],
  [`[ 0 -ne "$(id -u)" ] && exit 1`, true],
  [`me=$(id -u); [ "x$me" = x0 ] || exit 1`, true],
  ["if (( EUID )); then exit 1; fi", true],
  [`is_root() { [ "$(id -u)" = 0 ]; }; if ! is_root; then exit 1; fi`, true],
  [`if [ "$(id -u)" = 0 ]; then :; elif ask; then :; else exit 1; fi`, false],
  [`if [ "$(id -u)" != 0 -a -z "$FORCE" ]; then exit 1; fi`, false],
  [`if [ ! "$(id -u)" != 0 ]; then exit 1; fi`, false],
] as const)
  test(`${isRequired ? "only root gets" : "others get"} past: ${script}`, () =>
    assert.deepEqual(review(script).listed("root"), isRequired ? ["all that follows"] : []));

test("a command reads the same behind `su` as behind `sudo`", () => {
  assert.deepEqual(review("sudo mkdir /opt/kiln; su root -c 'mkdir /opt/kiln'").listed("root"), ["mkdir /opt/kiln"]);
});

for (const [directory, lines] of [
  ["~/.kiln", `echo 'export KILN="$HOME/.kiln"' >> ~/.bashrc; echo 'export PATH="$KILN:$PATH"' >> ~/.bashrc`],
  ["~/My Tools", `echo 'export PATH="$HOME/My Tools:$PATH"' >> ~/.bashrc`],
  ["~/.kiln", "echo 'fish_add_path $HOME/.kiln' >> ~/.config/fish/config.fish"],
  ["~/.kiln", "echo 'path+=($HOME/.kiln)' >> ~/.zshrc"],
] as const)
  test(`a download is installed after: ${lines}`, () => {
    const { fates } = review(`${GET} -o "${directory.replace("~", "$HOME")}/kiln"; ${lines}`);
    assert.deepEqual(fates(), [`NOT verified, then installed at \`${directory}/kiln\``]);
  });

for (const [script, fate] of [
  [`${GET} -o ~/bin/k.zip; unzip ~/bin/k.zip -d ~/bin`, "installed at `~/bin`"],
  [`${GET} -o /opt/k.part; mv /opt/k.part /opt/k.dat`, "saved at `/opt/k.dat`"],
  [`${GET} -o /opt/k.sh; update-alternatives --install /usr/bin/k k /opt/k.sh 1`, "installed at `/usr/bin/k`"],
  [
    `${GET} -o /tmp/k.dmg; hdiutil attach /tmp/k.dmg -mountpoint /tmp/k; cp -R /tmp/k/K.app /Applications`,
    "saved at `/Applications/K.app`",
  ],
  [`${GET} | tar -xzC /srv/k; cd /srv/k || exit; makepkg`, "saved at `/srv/k` and run"],
  [`${GET} | tar -xzC /usr/local/bin kiln`, "installed at `/usr/local/bin/kiln`"],
  [`${GET} -o k; if [ -d /c ]; then cp k /bin/k; else cp k /usr/bin/k; fi`, "installed at `/bin/k` or `/usr/bin/k`"],
  [`${GET} | tar xz setup.sh; sh setup.sh`, "saved at `./setup.sh` and run"],
  [`${GET} | tar xz kiln; kiln/bin/setup`, "saved at `./kiln` and run"],
  [`${GET} | "$RSH" box sh -s`, "run"],
  [`${GET} | tar -xzC /usr/local; fagenrules --load`, "installed at `/usr/local`"],
  [`${GET} -I && ${GET} -o /opt/k.dat`, "saved at `/opt/k.dat`"],
  [`set -e; t=$(mktemp -d); ${GET} | tar -xzC /; dpkg -i "$t/k.deb"`, "saved at `/`"],
] as const)
  test(`${fate} after: ${script}`, () => assert.deepEqual(review(script).fates(), [`NOT verified, then ${fate}`]));

test("a stray blank is no host", () => {
  assert.deepEqual(review(`${GET} \\ \\\n -o k`).listed("hosts"), ["get.example"]);
});

test("the words that join commands in fish are no programs, and code for nu is unseen", () => {
  assert.deepEqual(review("fish -c 'ls a; or mkdir a'").listed("programs"), ["fish", "ls", "mkdir"]);
  assert.deepEqual(review("nu -c 'ls | first'").rules, ["opaque-code"]);
});

test("the home directory is not made, but may be filled", () => {
  assert.deepEqual(review(`mkdir -p "$(dirname ~/.kilnrc)"`).listed("changes"), []);
  assert.deepEqual(review("mkdir -p ~; tar -xf k.tar -C ~").listed("changes"), ["~"]);
});

test("what a failed `mktemp` would lead to is not listed", () => {
  assert.deepEqual(review(`t=$(mktemp -d); cat "$t/notes"`).listed("reads"), []);
});

test("a package in a file has that file's name", () => {
  assert.deepEqual(review("dpkg -i /tmp/kiln.deb").listed("packages"), ["kiln.deb"]);
});

const MIRROR = `[ "$1" = --mirror ] && U=https://mirror.example; curl -o /opt/k "$U/k"`;

for (const [script, ...expected] of [
  [`U=%{U:-https://get.example}; ${MIRROR}`, "https://get.example/k | U", "https://mirror.example/k"],
  [
    `D=https://get.example; if [ -z "$U" ]; then U=$D; fi; ${MIRROR}`,
    "https://get.example/k | U",
    "https://mirror.example/k",
  ],
  [`: "%{U:=$(echo https://get.example)}"; ${MIRROR}`, "${U}/k", "https://get.example/k", "https://mirror.example/k"],
  [
    `U=%{U:-https://get.example}; [ -n "$2" ] && U=$2; curl -o /opt/k "$U/v%{3:?}"`,
    "https://get.example/v$@ | U | an argument",
  ],
  [
    `for u in "%{A:-https://get.example/a}" "%{B:-https://get.example/b}"; do curl -o /opt/k "$u"; done`,
    "https://get.example/a | A",
    "https://get.example/b | B",
  ],
  [`v=%{V:-$(cat a)$(cat b)}; curl -o /opt/k "https://get.example/$v.tgz"`, "https://get.example/*.tgz"],
] as const)
  test(`a condition is named only where it holds: ${script}`, () =>
    assert.deepEqual(review(script).conditions(), expected));

test("each of many requests that fill one file has that file's fate", () => {
  const { fates } = review(`
    case $(uname) in A) o=a;; B) o=b;; C) o=c;; D) o=d;; *) o=e;; esac
    u=https://get.example/$o.tgz; t=$(mktemp)
    if [ -n "$A" ]; then curl -o "$t" "$u"; elif [ -n "$B" ]; then curl -so "$t" "$u"
    elif [ -n "$C" ]; then wget -O "$t" "$u"; else wget -qO "$t" "$u"; fi
    tar -xf "$t" -C /usr/local`);
  assert.deepEqual([...new Set(fates())], ["NOT verified, then installed at `/usr/local`"]);
});

test("a remote has the address that was set last", () => {
  const set = (name: string): string => `git config remote.origin.url https://${name}.example/k`;
  assert.deepEqual(review(`${set("old")}; ${set("new")}; git fetch origin`).listed("hosts"), ["new.example"]);
  const added = `${set("old")}; git remote set-url --push origin https://new.example/k; git fetch origin`;
  assert.ok(review(added).listed("hosts").includes("old.example"));
});

test("a link's target is not its content", () => {
  const { listed } = review(`[ -n "$A" ] && ln -s ../lib/kiln /opt/bin/kiln; /opt/bin/kiln`);
  assert.ok(!listed("programs").includes("../lib/kiln"));
});

test("root's commands are listed as they are meant", () => {
  assert.deepEqual(review(`sudo tar -xf "$(mktemp).tgz"`).listed("root"), ["tar -xf ${temp_dir}/tmp.*.tgz"]);
});

test("an option is no program, and a doubled slash makes no other", () => {
  assert.deepEqual(review(`g=; $g -w x; /opt/k//k; /opt/k/k`).listed("programs"), ["/opt/k/k"]);
});

test("a push address outlasts a new address for fetching", () => {
  const hostsAfter = (setting: string): string[] =>
    review(`set -e; ${setting}; git remote set-url origin https://new.example/r; git push origin`).listed("hosts");
  assert.deepEqual(hostsAfter("git remote add origin https://old.example/r"), ["new.example"]);
  for (const setting of ["git remote set-url --push origin", "git config remote.origin.pushurl"])
    assert.deepEqual(hostsAfter(`${setting} https://push.example/r`), ["new.example", "push.example"], setting);
});

test("a hash check does not cover a later download of the same address", () => {
  const { fates } = review(
    `set -e; ${GET} -o k; echo "abc  k" | sha256sum -c; sh k; wget -O k https://get.example/kiln`,
  );
  assert.deepEqual(
    fates().map((fate) => fate.split(",")[0]),
    ["verified", "NOT verified"],
  );
});

test("a program follows the script's own HOME", () => {
  assert.deepEqual(review("HOME=/opt/kiln; git config --global user.name a").listed("changes"), [
    "/opt/kiln/.gitconfig",
  ]);
});

for (const [script, topic, expected] of [
  ["GIT_WORK_TREE=/var/www git checkout -f main", "changes", "/var/www"],
  ["env HOME=/srv/kiln git config --global user.name a", "changes", "/srv/kiln/.gitconfig"],
  ["HOME=/srv/kiln timeout 5 git config --global user.name a", "changes", "/srv/kiln/.gitconfig"],
  ["export GNUPGHOME=/etc/keys; gpg --import k.asc", "changes", "/etc/keys"],
  ["export KUBECONFIG=/etc/kiln; kubectl config use-context a", "changes", "/etc/kiln"],
  ["TMPDIR=/opt/kiln mktemp", "changes", "/opt/kiln/tmp.*"],
  [`export https_proxy=http://proxy.example:3128; ${GET}`, "hosts", "proxy.example"],
  ["export DOCKER_HOST=tcp://engine.example:2375; docker ps", "hosts", "engine.example"],
  ["git config url.https://other.example/.insteadOf https://get.example/", "hosts", "other.example"],
  [`GIT_SSH_COMMAND="ssh -J jump.example" git fetch`, "unknown", "git"],
] as const)
  test(`redirected: ${script}`, () => {
    const listed = review(script).listed(topic);
    assert.ok(listed.includes(expected), listed.join());
  });
