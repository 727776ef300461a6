import assert from "node:assert/strict";
import { test } from "node:test";
import { needs } from "../support/mod.ts";
import { snapshot, workspace } from "./_test_script.ts";

const PYTHON = needs("python3");

/** Writes NAME.tar and NAME.zip from entries of name, kind and content or target. */
const MAKER = `
import io, json, sys, tarfile, zipfile
for archive, entries in json.load(open("archives.json")).items():
    with tarfile.open(archive + ".tar", "w") as t, zipfile.ZipFile(archive + ".zip", "w") as z:
        for name, kind, text in entries:
            info, twin = tarfile.TarInfo(name), zipfile.ZipInfo(name)
            info.mode = 0o6755
            if kind == "file": info.size = len(text)
            else: info.type, info.linkname = tarfile.SYMTYPE if kind == "link" else tarfile.LNKTYPE, text
            t.addfile(info, io.BytesIO(text.encode()))
            twin.external_attr = (0o106755 if kind == "file" else 0o120777) << 16
            z.writestr(twin, text)
`;

function withArchives(archives) {
  const p = workspace({ "make.py": MAKER, "vault/key": "secret" });
  p.write("archives.json", JSON.stringify(archives).replaceAll("$DIR", p.dir));
  p.sh("python3 -W ignore make.py");
  return p;
}

test("no entry or link leads outside the destination", PYTHON, async () => {
  const archives = {
    dots: [["a/../../../vault/key", "file", "x"]],
    link: [
      ["door", "link", "../../vault"],
      ["door/key", "file", "x"],
    ],
    absolute: [["door", "link", "$DIR/vault"]],
    chain: [
      ["here", "link", "."],
      ["up", "link", "here/.."],
    ],
    later: [
      ["up", "link", "here/.."],
      ["here", "link", "."],
    ],
    later_write: [
      ["up", "link", "here/.."],
      ["here", "link", "."],
      ["up/escaped", "file", "x"],
    ],
    planted: [["old/key", "file", "x"]],
  };
  const p = withArchives({ ...archives, hard: [["copy", "hard", "../../vault/key"]] });
  p.sh("for f in tar zip; do mkdir -p out/planted.$f; ln -s ../../vault out/planted.$f/old; done");
  const before = snapshot(`${p.dir}/vault`);
  const files = [...Object.keys(archives).flatMap((name) => [`${name}.tar`, `${name}.zip`]), "hard.tar"];
  await p.check(files.map((file) => [`${file.slice(-3)}_extract "${file}" "out/${file}"`, "file_path_disallowed"]));
  assert.deepEqual(snapshot(`${p.dir}/vault`), before);
  assert.equal(p.sh("find out -name up -o -name door -o -name escaped -o -name copy -o -name '.perch-*'"), "");
});

test("odd but harmless entries are extracted, without setuid", PYTHON, async () => {
  const entries = [
    ["/etc/rooted", "file", "r"],
    ["a..b", "file", "d"],
    ["x/../y", "file", "y"],
    ["sub/link", "link", "../y"],
    ["old", "file", "new"],
  ];
  const p = withArchives({
    odd: entries,
    hard: [
      ["a", "file", "one"],
      ["b", "hard", "a"],
    ],
  });
  p.sh("mkdir tar zip; ln -s ../vault/key tar/old; ln -s ../vault/key zip/old");
  await p.check([
    ['tar_extract "odd.tar" "tar"', "[]"],
    ['zip_extract "odd.zip" "zip"', "[]"],
    ['tar_extract "hard.tar" "h"', "[]"],
  ]);
  for (const out of ["tar", "zip"])
    assert.equal(p.sh(`cd ${out}; cat etc/rooted a..b sub/link old; stat -c %a y`), "rdynew755");
  assert.deepEqual(["vault/key", "h/b"].map(p.read), ["secret", "one"]);
});

test("damaged input is a bad value, and leaves an older file whole", PYTHON, async () => {
  const p = withArchives({ good: [["f", "file", "0123456789".repeat(300)]] });
  p.sh(`mkdir out; echo old > out/f; : > empty; gzip -k good.tar
    head -c 1500 good.tar > cut.tar; head -c 1536 good.tar > block.tar; head -c 60 good.tar.gz > cut.tgz
    head -c 2000 good.zip > cut.zip; sed 's/0123456789/0123456780/' good.zip > flipped.zip`);
  const broken = {
    tar_extract: ["cut.tar", "block.tar", "cut.tgz", "empty", "make.py", "good.zip", "vault"],
    zip_extract: ["cut.zip", "flipped.zip", "empty", "good.tar"],
  };
  await p.check([
    ...Object.entries(broken).flatMap(([op, files]) => files.map((file) => [`${op} "${file}" "out"`, "bad_value"])),
    ...["cut.tgz", "empty", "make.py"].map((file) => [`ungzip "${file}" "out/f"`, "bad_value"]),
  ]);
  assert.equal(p.sh("ls -A out; cat out/f"), "f\nold");
});

test("an archive comes back as the tree that it was made from, and leaves itself out", async () => {
  const p = workspace({ "src/@at": "a", "src/.dot": "d", "src/é/☃": "s", "src/empty": "" });
  p.sh(
    "mkdir -m 750 src/hollow; mkdir none; chmod 640 src/@at; ln -s é src/link; head -c 6000000 /dev/urandom > src/big",
  );
  const listing = (directory) =>
    p.sh(`cd ${directory}; find . -mindepth 1 ! -name 'self.*' -printf '%p %y %m %l\\n' | sort; cksum big`);
  for (const format of ["tar", "zip"]) {
    const create = [`${format}_create "src" "src/self.${format}"`, "[]"];
    await p.check([
      create,
      create,
      [`${format}_extract "src/self.${format}" "${format}"`, "[]"],
      [`${format}_create "none" "none.${format}"`, "[]"],
      [`${format}_extract "none.${format}" "none-${format}"`, "[]"],
      [`${format}_create "absent" "x"`, "file_not_found"],
    ]);
    assert.equal(listing(format), listing("src"));
    assert.deepEqual([p.exists(`${format}/self.${format}`), p.exists(`none-${format}`)], [false, true]);
  }
});

test("a name is kept as it is, or refused", needs("tar"), async () => {
  const p = workspace({ "odd/c:d": "1", "odd/a\\b": "2", [`odd/${"é".repeat(120)}/${"n".repeat(200)}`]: "3" });
  p.sh(`ln -s ${"t".repeat(150)} odd/far; mkdir latin back; touch "latin/$(printf 'caf\\351')"`);
  await p.check([
    ['tar_create "odd" "odd.tgz"', "[]"],
    ['tar_extract "odd.tgz" "again"', "[]"],
    ['zip_create "odd" "odd.zip"', "bad_value"],
    ['tar_create "latin" "latin.tgz"', "bad_value"],
  ]);
  p.sh("tar -xzf odd.tgz -C back; diff -r --no-dereference odd back; diff -r --no-dereference odd again");
});

test("a sound archive in another format is named, not called damaged", PYTHON, () => {
  const p = workspace();
  p.write("note", "text");
  for (const name of ["a.tar.xz", "a.tar.bz2", "a.tar.gz"]) p.sh(`python3 -m tarfile -c ${name} note`);
  p.sh("python3 -m zipfile -c a.zip note");
  for (const [op, file, format] of [
    ["tar_extract", "a.tar.xz", "xz"],
    ["tar_extract", "a.tar.bz2", "bzip2"],
    ["tar_extract", "a.zip", "zip"],
    ["ungzip", "a.tar.xz", "xz"],
    ["zip_extract", "a.tar.gz", "gzip"],
  ]) {
    p.write("commands.perch", `command go\ndo\n${op} "${file}" "out"\nend\nend\n`);
    assert.match(p.run(["go"]).stderr, new RegExp(`bad_value.* is in the ${format} format[^]*help: unpack it with`));
  }
});
