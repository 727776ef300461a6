// Looking at files. A simulation trusts what the run and the host say of them; a check or a scan never trusts that a
// file is or is not there, since any program may have changed that, and only a scan follows what files hold.
import {
  type ErrorKind,
  type FileKind,
  holesOf,
  joinTexts,
  known,
  mayBeEmpty,
  type Place,
  placeOf,
  placeText,
  show,
  showPlace,
  type Text,
} from "../../language/mod.ts";
import { LINKED, PROGRAM_RAN } from "./cells.ts";
import {
  contentsBeneath,
  DIRECTORY,
  FILE,
  type FileNode,
  FOREIGN,
  isDefinite,
  LINK,
  lookAlikes,
  lookUp,
  MISSING,
  namesOf,
  narrowFile,
  PRESENT,
} from "./file_tree.ts";
import { unknownsIn, unknownText } from "./holes.ts";
import { styleFor, workingDirectory } from "./host_facts.ts";
import { otherSpellings } from "./other_spellings.ts";
import type { FailureDetails, Trial } from "./trial.ts";
import { valuesOf } from "./trie.ts";
import { textOf, unite } from "./values.ts";

const MAX_LINKS = 8;

export function tracksFiles({ walk }: Trial): boolean {
  return walk.host !== undefined || walk.settings.followPrograms === true;
}

/** Whether the place's names are sure to mean the same file whenever they come up. */
export function isStable(place: Place): boolean {
  return namesOf(place).every((name) => isDefinite(name) || holesOf(name).every((hole) => hole.constant));
}

export function nodeAt(trial: Trial, place: Place): FileNode {
  const node = lookUp(trial.files(), place);
  const isStale = trial.walk.host !== undefined && node.round !== trial.walk.round && !isStable(place);
  return isStale ? { ...node, kinds: MISSING | FOREIGN, foreign: true } : node;
}

/** Whether what lies at the place is of one of these kinds. */
export function isKind(trial: Trial, place: Place, wanted: number): boolean {
  const { kinds } = nodeAt(trial, place);
  if ((kinds & wanted) === 0 || (kinds & ~wanted) === 0) return (kinds & wanted) !== 0;
  const answer = trial.either([{ kind: "file", name: showPlace(place) }]);
  if (trial.walk.host) trial.learnFile(place, kinds & (answer ? wanted : ~wanted));
  return answer;
}

function throughLinks(trial: Trial, place: Place, onLink: boolean, followed: number): Place {
  const { segments, style } = place;
  if (followed === MAX_LINKS) {
    if (trial.walk.host) trial.mayFail("file_not_found", `"${showPlace(place)}" may lead through a circle of links`);
    return place;
  }
  for (let length = 1; length <= segments.length - (onLink ? 1 : 0); length += 1) {
    const link = { ...place, segments: segments.slice(0, length) };
    if (!isKind(trial, link, LINK)) continue;
    const target = placeOf(textOf(trial.oneOf(nodeAt(trial, link).contents)), style, {
      ...place,
      segments: segments.slice(0, length - 1),
    });
    return throughLinks(
      trial,
      placeOf(joinTexts([".", ...segments.slice(length)], "/"), style, target),
      onLink,
      followed + 1,
    );
  }
  return place;
}

/** Where a path leads, through the links that the run has made. */
export function locate(
  trial: Trial,
  path: Text,
  options: { directory?: Place | undefined; onLink?: boolean | undefined } = {},
): Place {
  const place = placeOf(path, styleFor(trial, path), options.directory ?? workingDirectory(trial));
  return tracksFiles(trial) && trial.isMarked(LINKED) ? throughLinks(trial, place, options.onLink === true, 0) : place;
}

export function exists(trial: Trial, path: Text, kind?: FileKind): boolean {
  if (known(path) === "") return false;
  if (!trial.walk.host) return trial.either();
  const place = locate(trial, path);
  if (!isKind(trial, place, PRESENT & ~LINK)) return false;
  if (!kind) return !mayBeEmpty(path) || trial.either(unknownsIn(trial, path));
  if (!isKind(trial, place, FOREIGN)) return isKind(trial, place, kind === "file" ? FILE : DIRECTORY);
  const holdsFiles = valuesOf(nodeAt(trial, place).children).some(({ kinds }) => (kinds & MISSING) === 0);
  const found = trial.choose(holdsFiles ? [DIRECTORY] : [FILE, DIRECTORY], [{ kind: "file", name: showPlace(place) }]);
  trial.learnFile(place, found);
  return found === (kind === "file" ? FILE : DIRECTORY);
}

export function madeKind(trial: Trial, path: Text): FileKind | "link" | undefined {
  if (!tracksFiles(trial)) return undefined;
  const place = locate(trial, path, { onLink: true });
  return isKind(trial, place, DIRECTORY)
    ? "directory"
    : isKind(trial, place, FILE)
      ? "file"
      : isKind(trial, place, LINK)
        ? "link"
        : undefined;
}

/** Fails if the place is of one of these kinds, and goes on knowing that it is not. */
export function refuseKinds(trial: Trial, place: Place, unwanted: number, error: ErrorKind, says: string): void {
  const { kinds } = nodeAt(trial, place);
  if ((kinds & unwanted) === 0) return;
  const name = showPlace(place);
  if ((kinds & ~unwanted) === 0) trial.fail(error, `"${name}" ${says}`);
  const details: FailureDetails = {
    unknowns: [{ kind: "file", name }, ...unknownsIn(trial, joinTexts(place.segments, "/"))],
  };
  trial.mayFail(error, `possibly, "${name}" ${says}`, details);
  trial.setFiles(narrowFile(trial.files(), place, kinds & ~unwanted, trial.walk.round));
}

export function expect(trial: Trial, path: Text, kind?: FileKind, wrongKind: ErrorKind = "bad_value"): void {
  if (!trial.walk.host) return;
  const place = locate(trial, path);
  refuseKinds(trial, place, MISSING | LINK, "file_not_found", "does not exist");
  if (kind === "file" && /^$|(^|\/)\.\.?$/.test(show(path)))
    trial.fail(wrongKind, `"${showPlace(place)}" is not a file`);
  if (kind) refuseKinds(trial, place, kind === "file" ? DIRECTORY : FILE, wrongKind, `is not a ${kind}`);
}

/** A file that only a host variable names goes by that variable. */
function fileName(place: Place): string {
  const { anchor, segments } = place;
  const [origin] = typeof anchor === "string" || segments.length > 0 ? [] : anchor.origins;
  return origin?.source === "env" && origin.name !== "*" ? `\${${origin.name}}` : showPlace(place);
}

function aliasesOf(trial: Trial, place: Place): FileNode[] {
  const others = otherSpellings(place, trial.site.span).map((other) => lookUp(trial.files(), other));
  return [...lookAlikes(trial.files(), place), ...others];
}

/** Every text that a file, or anything in a directory, may hold. */
export function contentsAt(trial: Trial, place: Place): readonly Text[] {
  const foreign = (): Text => unknownText(trial, "file", fileName(place));
  if (!tracksFiles(trial)) return [foreign()];
  const node = nodeAt(trial, place);
  const nodes = trial.walk.host ? [node] : [node, ...aliasesOf(trial, place)];
  const own = nodes.flatMap(contentsBeneath);
  // Copying a tree into itself makes this list long, so it counts against the budget.
  trial.walk.steps += own.length >> 1;
  if (own.length === 0) return [foreign()];
  const all = node.foreign || node.kinds & DIRECTORY ? [...own, foreign()] : own;
  const site = { id: trial.holeId(), span: trial.site.span };
  return all.reduce((texts: readonly Text[], text) => unite(texts, [text], site).map(textOf), []);
}

/** One text that the path may hold when perch itself reads it. */
export function content(trial: Trial, path: Text): Text {
  const place = locate(trial, path);
  const texts = contentsAt(trial, place);
  const mayBeChanged =
    !trial.walk.host && texts.some((text) => known(text) !== undefined) && trial.isMarked(PROGRAM_RAN);
  return textOf(trial.oneOf(mayBeChanged ? [...texts, unknownText(trial, "program", show(placeText(place)))] : texts));
}
