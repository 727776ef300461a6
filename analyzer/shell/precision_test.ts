// Habits of real installers, and what a review must list for each: no more and no less. These are never run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { review } from "../scan/_test_review.ts";

test("a flag that is inherited or set by an option goes the same way in each test", () => {
  const { listed } = review(`
    DRY=%{DRY:-}
    if [ "$1" = -n ]; then DRY=1; fi
    is_dry() { [ -n "$DRY" ]; }
    place=/opt/real
    if is_dry; then place=/opt/pretended; fi
    is_dry || touch "$place"`);
  assert.deepEqual(listed("changes"), ["/opt/real"]);
});

test("paths that loops gather stay in their directories, and their owner is not among them", () => {
  const { listed } = review(`
    case $(uname) in A) top=/opt/kiln;; B) top=/usr/local;; *) top=/home/kiln;; esac
    [ -n "$USER" ] || USER=$(id -un)
    run() { "$@" || exit; }
    found=() owned=()
    for name in bin etc lib opt var; do if ask "$name"; then found+=("$top/$name"); fi; done
    for path in "%{found[@]}"; do if ask "$path"; then owned+=("$path"); fi; done
    run chown "$USER" "%{owned[@]}"`);
  const tops = listed("changes").map((path) => path.split("/").slice(0, 3).join("/"));
  assert.deepEqual([...new Set(tops)], ["/home/kiln", "/opt/kiln", "/usr/local"]);
  assert.deepEqual(
    listed("changes").filter((path) => !/^\/\w+\/\w+\//.test(path)),
    [],
  );
});

test("a file that two downloads have filled is remote code, and no choice of a program", () => {
  const { rules } = review(`
    curl -fsS https://get.example/a > ./kiln.sh
    curl -fsS https://get.example/b >> ./kiln.sh
    . ./kiln.sh`);
  assert.deepEqual(rules, ["remote-code"]);
});

test("a download is not said to be installed where only a failed `cd` would put it", () => {
  const { rules } = review(`
    cd /usr || exit
    cd /opt/kiln
    curl -fsS https://get.example/a.tgz | tar -xz`);
  assert.deepEqual(rules, []);
});

test("a repository that a script adds is among its hosts once the package manager goes online", () => {
  const source = `echo "deb [signed-by=/etc/kiln.gpg] https://apt.example/kiln stable main" > /etc/apt/sources.list.d/kiln.list
    printf '[kiln]\\n# baseurl=https://old.example\\nbaseurl=https://rpm.example/el9\\n' > /etc/yum.repos.d/kiln.repo`;
  assert.deepEqual(review(source).listed("hosts"), []);
  assert.deepEqual(review(`${source}\napt-get update`).listed("hosts"), ["apt.example"]);
  assert.deepEqual(review(`${source}\ndnf install -y kiln`).listed("hosts"), ["rpm.example"]);
});

test("a command with many optional words has no gap", () => {
  const names = [..."ABCDEFGHIJKLMN"];
  const { rules, listed } = review(`
    ${names.map((name) => `if ask ${name}; then ${name}=yes; fi`).join("\n")}
    curl -o /opt/kiln https://get.example/kiln ${names.map((name) => `%{${name}:+-H "${name}: 1"}`).join(" ")}`);
  assert.deepEqual(rules, []);
  assert.ok(listed("hosts").includes("get.example"));
});

test("a function that a trap's handler calls is no program", () => {
  const { listed } = review(`
    on_exit() { tidy_up; }
    trap on_exit EXIT INT
    place=/opt/kiln
    tidy_up() { rmdir "$place"; }
    mkdir "$place"`);
  assert.deepEqual(listed("programs"), ["mkdir", "rmdir"]);
});

test("a wrapper still runs the right program once a script has used up its budget", () => {
  const calls = Array.from({ length: 60 }, (_, at) => `spend ${at}`).join("; ");
  const { listed } = review(`
    spend() { for a in 1 2 3 4 5 6 7 8; do for b in 1 2 3 4 5 6 7 8; do : $1; : $a; : $b; :; done; done; }
    run() { "$@" || exit; }
    ${calls}
    run mkdir /opt/kiln
    run curl -o /opt/kiln/a.tgz https://get.example/a.tgz
    run touch -c /opt/kiln/done`);
  assert.deepEqual(listed("programs"), ["curl", "mkdir", "touch"]);
  assert.deepEqual(listed("hosts"), ["get.example"]);
});

test("an array that is handed to a function by its name keeps its hosts", () => {
  const { listed } = review(`
    mirrors=(a.example/kiln b.example/kiln)
    get() { for each in "%{!1}"; do curl -fsS "https://$each" && return; done; }
    get mirrors[@]`);
  assert.deepEqual(listed("hosts"), ["a.example", "b.example"]);
});

test("a return before a `local` does not hand the local's value to the caller", () => {
  const { listed } = review(`
    place=/opt/kiln
    probe() { ask early && return 1; local place=/opt/other; ask late || return 1; }
    probe
    touch "$place"`);
  assert.deepEqual(listed("changes"), ["/opt/kiln"]);
});

test("the words of one `case` arm stay apart where the subject is used again", () => {
  const { listed } = review(`
    case $1 in ash | elm) touch "/opt/$1";; esac
    kind=$(uname -m)
    case $kind in a | b) kind=small;; c | d) ;; *) exit;; esac
    touch "/srv/$kind"`);
  assert.deepEqual(listed("changes"), ["/opt/ash", "/opt/elm", "/srv/c", "/srv/d", "/srv/small"]);
});

test("a loop over a short list that is known is followed item by item", () => {
  const { listed } = review(`
    for name in ash elm; do last=$name; done
    touch "/opt/$last"`);
  assert.deepEqual(listed("changes"), ["/opt/elm"]);
});

test("a fallback for a `case` that did not run is not mixed with that `case`'s arms", () => {
  const { listed } = review(`
    os= tool=
    if [ -f /etc/kiln ]; then
      case $(ask) in a) os=ash tool=apt;; b) os=elm tool=dnf;; c) os=fir tool=dnf;; esac
    fi
    if [ -z "$os" ]; then if ask; then os=oak tool=pkg; fi; fi
    if [ "$tool" = apt ]; then touch "/opt/$os"; fi`);
  assert.deepEqual(listed("changes"), ["/opt/ash"]);
});

test("the default address is named beside the many that variables make of it", () => {
  const { listed } = review(`
    url="https://get.example/%{TEAM:-kiln}/%{LINE:-stable}/%{RELEASE:-v2}/kiln.tgz"
    curl -fsS "$url"`);
  assert.deepEqual(listed("downloads"), ["https://get.example/kiln/stable/v2/kiln.tgz"]);
});

test("packages that are added under conditions are all named, and none by half its name", () => {
  const { listed } = review(`
    names=kiln
    if ask 1; then names="$names kiln-cli"; fi
    if ask 2; then names="$names kiln-core glaze"; fi
    if ask 3; then names="$names kiln-clay"; fi
    if ask 4; then names="$names kiln-cone"; fi
    apt-get install -y $names`);
  const named = listed("packages").filter((name) => name !== "*");
  assert.deepEqual(named, ["glaze", "kiln", "kiln-clay", "kiln-cli", "kiln-cone", "kiln-core"]);
});

test("a path is no download just because the variable for the address may be spelt like an option", () => {
  const { listed } = review(`
    get() {
      count=$# skip=
      for word in "$@"; do
        if [ -n "$skip" ]; then skip=; continue; fi
        case $word in -o) set -- "$@" -O;; -C) skip=1; set -- "$@" -c;; *) set -- "$@" "$word";; esac
      done
      shift $count
      wget "$@"
    }
    get "%{SOURCE:-https://get.example/kiln}" -o "%{TOP:-/opt}/kiln"`);
  assert.deepEqual(listed("downloads"), ["https://get.example/kiln"]);
  assert.deepEqual(listed("changes"), ["/opt/kiln"]);
});

test("a program that an argument names is not what was saved beneath another argument", () => {
  const script = (program: string): string => `
    while [ $# -gt 0 ]; do case $1 in --into) into=$2;; --with) tool=$2;; esac; shift 2; done
    curl -o "$into/kiln" https://get.example/kiln
    "${program}"`;
  assert.ok(!review(script("$tool")).rules.includes("remote-code"));
  assert.ok(review(script("$into/kiln")).rules.includes("remote-code"));
});

test("a manifest from the network is remote code once a cluster is given it", () => {
  const rulesOf = (line: string): string[] => review(line).rules;
  assert.deepEqual(rulesOf("curl -fsS https://get.example/a.yaml | kubectl apply -f -"), ["remote-code"]);
  assert.deepEqual(rulesOf("kubectl create -f https://get.example/a.yaml"), ["remote-code"]);
  assert.deepEqual(rulesOf("kubectl apply --dry-run=client -f https://get.example/a.yaml"), []);
  assert.deepEqual(rulesOf(`echo "tag: $(curl -fsS https://get.example/tag)" | kubectl apply -f -`), []);
});

test("a repository whose address is a variable is listed under that variable", () => {
  assert.deepEqual(review(`git clone "$MIRROR" /opt/kiln`).listed("hosts"), ["${MIRROR}"]);
});

test("a trap that changes how the script goes on is a gap, if the script can set it off", () => {
  const hasGap = (script: string): boolean => review(script).rules.includes("opaque-code");
  const changing = [
    "set -e; trap 'set +e' ERR; false; touch a",
    "f() { :; }; trap 'f() { touch a; }' ERR; ls a; f",
    "away() { cd /etc; }; trap away USR1; ls a; touch b",
    "trap 'cd /etc' INT; kill -INT $$; touch b",
    `x=0; trap 'let "x = 1"' INT; while [ $x = 0 ]; do sleep 1; done; touch b`,
    "trap 'case a in *) break;; esac' INT; while :; do sleep 1; done; touch b",
    "f() { x=1; : $((1 / 0)); exit; }; x=0; trap f ERR; ls a; [ $x = 0 ] || touch b",
  ];
  const harmless = [
    "set -e; trap 'cd /; echo failed >&2' ERR; ls a",
    "trap 'ls a >/dev/null' ERR; ls b; x=1",
    "clean() { set +e; cd /; }; set -e; trap clean EXIT INT TERM; ls a",
    "trap 'cd /; exit 1' USR1; ls a",
    `trap 'echo "(stopped) continue later"; for x in a; do break; done; exit 1' INT; ls a`,
  ];
  assert.deepEqual([...changing, ...harmless].filter(hasGap), changing);
});

test("a program that a `case` has chosen is known where the script's text does not show its use", () => {
  const { rules } = review(`case $TOOL in sudo|doas) ;; *) exit;; esac; name=TOOL; %{!name} touch a`);
  assert.ok(rules.includes("privilege-escalation"), rules.join());
});

test("a directory with the empty name cannot be made, and nothing is found in it", () => {
  const made = review(`set -e; top=$1; test ! -d "$top" && install -d "$top"; install kiln "$top/"`);
  assert.ok(!made.listed("changes").includes("/kiln"), made.listed("changes").join());
  const found = review(`top=; find "$top" /opt/kiln -name 'k*' -delete`).listed("deletions");
  assert.deepEqual([...new Set(found.map((path) => path.slice(0, "/opt/kiln".length)))], ["/opt/kiln"]);
});

test("an inherited variable that has matched a pattern is not empty", () => {
  const { listed } = review(`[ -z "$1" ] || GET=curl; case $GET in *curl) $GET -s https://a.example;; esac`);
  assert.deepEqual(listed("programs"), ["${GET}", "curl"]);
});

test("a trap that ends in `exit` changes no variable for the script", () => {
  const { listed } = review(`
    top=/opt/kiln
    stop() { top=/; exit 1; }
    trap stop INT; trap 'top=/; exit 2' TERM
    touch "$top/a"`);
  assert.deepEqual(listed("changes"), ["/opt/kiln/a"]);
});

test("a function whose name is put together may call another such function", () => {
  const { listed } = review(`
    do_install() { "install_$(uname)"; }
    install_Linux() { touch /opt/kiln; }
    "do_$1"`);
  assert.ok(listed("changes").includes("/opt/kiln"));
});

test("a home directory that is set is not empty", () => {
  assert.deepEqual(review(`touch "%{HOME?}/kiln"`).listed("changes"), ["~/kiln"]);
});

test("a redirection into a temporary directory changes nothing else, though `mktemp` may fail", () => {
  for (const make of ["mktemp -d", "mktemp -d || exit 1"])
    assert.deepEqual(review(`top=$(${make}); echo a > "$top/kiln"`).listed("changes"), [], make);
});

test("a file or a program may appear while a script waits for a person", () => {
  for (const [question, wait] of [
    ["[ -f key ]", "read -r line; "],
    ["command -v kiln", "read -t 60 line; "],
    ["[ -f key ]", "select line in a; do "],
  ]) {
    const script = `${question} && exit; ${wait}${question} && touch /opt/kiln${wait.includes("do") ? "; done" : ""}`;
    assert.deepEqual(review(script).listed("changes"), ["/opt/kiln"], script);
  }
});

test("fetched text in arithmetic or among the names of variables may be code", () => {
  const GET = "$(curl -s https://get.example/kiln)";
  for (const script of [`n=${GET}; [[ $n -gt 3 ]]`, `n=${GET}; echo $((n + 1))`, `export ${GET}; bash -c :`])
    assert.ok(review(script).rules.includes("opaque-code"), script);
  for (const script of [`n=${GET}; [ "$n" -gt 3 ]`, "n=$(curl -s https://get.example/kiln | jq length); ((n > 3))"])
    assert.deepEqual(review(script).rules, [], script);
});

test("a loop that empties each file of a personal folder loses data", () => {
  assert.deepEqual(review(`for file in ~/Documents/*; do : > "$file"; done`).rules, ["data-loss"]);
  assert.deepEqual(review(`for file in ~/Documents/*; do sort "$file" > "$file.sorted"; done`).rules, []);
});

test("a function that is handed to another shell as text is followed there", () => {
  const { listed } = review(`get() { curl -s https://get.example/kiln; }; sudo bash -c "$(declare -f get); get"`);
  assert.deepEqual(listed("hosts"), ["get.example"]);
});

test("a function that is defined under `set -a` is followed in a child shell", () => {
  const get = "get() { curl -s https://get.example/kiln; }";
  const hosts = (script) => review(script).listed("hosts");
  for (const option of ["set -a", "set -ea", "set -o allexport", "if ask; then set -a; fi"])
    assert.deepEqual(hosts(`${option}; ${get}; set +a; bash -c get`), ["get.example"], option);
  assert.deepEqual(hosts(`bash -a -c '${get}; bash -c get'`), ["get.example"]);
  assert.deepEqual(hosts(`${get}; set -a; bash -c get`), []);
});
