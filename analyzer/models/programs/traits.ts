// A row of the table says which paths a program *may* touch. Its traits say what it is sure to need of them and do to
// them, and how it ends. A program without traits is taken to succeed and to get by without a path, and leaves what it
// changes uncertain.

/** Whether any argument matches. */
export type HasOption = (option: RegExp) => boolean;

/** A trait holds always, when an argument matches, or when the function says so. */
export type Condition = true | RegExp | ((has: HasOption, args: readonly string[]) => boolean);

interface ResultTraits {
  /** Its output and status are always those of what it starts. */
  readonly passesOn?: true;
  /** It is a probe: it is run for its status, which a simulation takes to go either way. */
  readonly asksQuestion?: Condition;
  /** It prints nothing to its standard output. */
  readonly isSilent?: Condition;
  /** Given only options, it prints what its row says on any machine. */
  readonly alwaysPrints?: true;
}

interface ReadingTraits {
  /** It fails if a file that it is to read is missing. */
  readonly needsInput?: Condition;
  /** It cannot do its work without that file either, but may still end well or be asked about it. */
  readonly wantsInput?: true;
  /** It fails if it is to read a directory. */
  readonly readsOnlyFiles?: Condition;
  /** It takes a link that it is to read as it is, and not for what it leads to. */
  readonly readsLinkItself?: Condition;
}

interface WritingTraits {
  /** It writes only what it is told to. Other programs also keep caches and locks, and may do without them. */
  readonly isPlainWriter?: true;
  /** It succeeds without a write if all is as it should be already. */
  readonly mayHaveNoWork?: Condition;
  /** It fails unless the directory of the file that it writes is there. */
  readonly makesNoDirectory?: Condition;
  /** It may refuse to replace its output. */
  readonly keepsOldOutput?: Condition;
  /** What it writes is a plain file. */
  readonly writesFile?: Condition;
  /** That file gets exactly its input. */
  readonly writesItsInput?: Condition;
  /** It leaves something at its target, which may be a directory that takes the file in. */
  readonly delivers?: Condition;
  /** It fails unless the directory into which it delivers a pattern's matches is there. */
  readonly needsTargetDirectory?: Condition;
  /** A new name gets just what the source held. */
  readonly copiesExactly?: Condition;
  readonly makesBackup?: Condition;
  /** It makes the directories above what it writes or delivers. */
  readonly makesParents?: Condition;
  /** It makes an entry in a directory that must be there. */
  readonly needsParent?: Condition;
  readonly makesDirectory?: Condition;
  /** It fails if the directory that it is to make is there, or the one above it is not. */
  readonly makesOnlyNew?: Condition;
  /** What it makes is new and empty. */
  readonly makesTemporary?: Condition;
  /** It makes a file if nothing is there. */
  readonly makesMissingFile?: Condition;
  /** It changes only the mode or the owner of a path, which must be there. */
  readonly changesAttributes?: Condition;
  /** For that, a link will do even if it leads nowhere. */
  readonly changesLinkItself?: Condition;
  /** Its symbolic mode lets the file be run. */
  readonly makesExecutable?: Condition;
  /** The packages that it installs put no program on the PATH. */
  readonly installsInProject?: Condition;
}

interface LinkingTraits {
  readonly makesLinks?: Condition;
  /** Its link is symbolic, and holds the target as that was given. */
  readonly linksAsGiven?: Condition;
  /** Its link takes the place of a file of that name. */
  readonly linksOverFiles?: Condition;
  /** Its last operand is the name of the link, even if a link to a directory has that name now. */
  readonly namesLinkItself?: Condition;
  /** It puts a new file in the place of a link, where others write through it. */
  readonly replacesLinks?: Condition;
  /** It does not write through a link that leads nowhere. */
  readonly refusesDanglingLink?: Condition;
}

interface RemovingTraits {
  /** It removes the paths that it is given, and does not search for others. */
  readonly removesOperands?: Condition;
  /** A file that it reads and removes is gone once it has succeeded. */
  readonly usesUpInput?: true;
  /** It may leave one of them after all, as when it asks first. */
  readonly mayKeepOperands?: Condition;
  /** It fails if what it is to remove is missing. */
  readonly needsWhatItRemoves?: Condition;
  /** It takes away the links among a pattern's matches, and beneath them. */
  readonly removesMatchedLinks?: Condition;
  readonly removesNoDirectory?: Condition;
  readonly removesNoLink?: Condition;
  readonly removesOnlyEmpty?: Condition;
  /** It picks what it removes by something that the file tree does not know, such as an age. */
  readonly picksByMetadata?: Condition;
}

export type ProgramTraits = ResultTraits & ReadingTraits & WritingTraits & LinkingTraits & RemovingTraits;

export function holds(condition: Condition | undefined, args: readonly string[]): boolean {
  if (condition === undefined || condition === true) return condition === true;
  const has: HasOption = (option) => args.some((arg) => option.test(arg));
  return typeof condition === "function" ? condition(has, args) : has(condition);
}

export function unless(option: RegExp): Condition {
  return (has) => !has(option);
}

/** The traits of a program that reads its operands as plain files. */
export const READS_FILES: ProgramTraits = { needsInput: true, readsOnlyFiles: true };
export const PASSES_ON: ProgramTraits = { passesOn: true };
export const ASKS: ProgramTraits = { asksQuestion: true };

/** The traits of a program that asks a question when its arguments, joined by blanks, match. */
export function asksWith(line: RegExp): ProgramTraits {
  return { asksQuestion: (_, args) => line.test(args.join(" ")) };
}

export const RECURSIVE = /^-\w*[rRa]|^--(?:rec|arch)/;
/** When a file tool is silent. A long option may be cut short, as in `--verb`, and `*` is unknown text. */
export const UNLESS_VERBOSE = unless(/^-\w*[vc*]|^--(?:v|h|ch|deb|strip-p|\*)|^\/dev\/fd\//);
