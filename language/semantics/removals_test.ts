import assert from "node:assert/strict";
import { test } from "node:test";
import { guardRemoval, keptDirectories, loadSource, placeOf } from "../mod.ts";

const UNIX = { cwd: "/srv/shop/web", script_dir: "/srv/shop", home_dir: "/home/ada" };
const WINDOWS = { cwd: "C:\\shop", script_dir: "", home_dir: "C:\\Users\\Ada" };

/** Only asks the guard: nothing here touches a disk. */
function verdict(path, facts = UNIX) {
  const { program } = loadSource("command go\ndo\nrm path\nend\nend");
  const style = facts === UNIX ? "posix" : "windows";
  const locate = (text) => placeOf(text, style, placeOf(facts.cwd, style));
  const [call] = program.commands.get("go").body;
  const kept = keptDirectories((name) => facts[name], locate);
  try {
    guardRemoval({ program, call, path, place: locate(path), kept, lookUp: () => path, equals: (a, b) => a === b });
    return "allowed";
  } catch (error) {
    return error.kind;
  }
}

test("guardRemoval() refuses the kept directories and all that holds one", () => {
  for (const path of ["/", "//", "/home", "/srv", ".", "./", "..", "a/..", "../web", "/home/ada/", "/tmp/../home"])
    assert.equal(verdict(path), "file_path_disallowed", path);
  for (const path of ["C:\\", "c:/users", "C:\\USERS\\ada", "..\\Shop"])
    assert.equal(verdict(path, WINDOWS), "file_path_disallowed", path);
});

test("guardRemoval() allows what lies inside or beside them", () => {
  for (const path of ["dist", "../api", "/home/ada/.cache", "/home/ad", "/srv/shop-old", "..."])
    assert.equal(verdict(path), "allowed", path);
});
