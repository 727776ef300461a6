// The limits of the analysis, with what happens past each. None may drop a behaviour: past a limit the analysis either
// goes on with a value that covers more, or gives up and records a gap. `domain/limits.ts` bounds the values themselves.

export { MAX_ALTERNATIVES, MAX_PIECES, MAX_TEXT_LENGTH } from "../domain/limits.ts";

// The budget, in cases evaluated. Past it, loops widen at once and calls share one generalised input.

export const BASE_STEPS = 12_000;
export const STEPS_PER_LINE = 10;
export const STEPS_PER_SCRIPT_LINE = 10;
export const STEPS_PER_ENTRY = 200;
/** Joining this many alternatives counts as one case. */
export const ALTERNATIVES_PER_STEP = 40;
/** A case that reads many values counts once more for every so many. */
export const READS_PER_STEP = 32;

// Past these, the analysis gives up and records a gap. So it does where calls nest deeper than a real run allows.

/** The analysis gives up after this many times its budget, plus `HAVOC_STEPS`. */
export const HAVOC_FACTOR = 2;
export const HAVOC_STEPS = 48_000;
/** Out of budget, the steps of one shell statement before its state is looked at, and the files that this may then hold. */
export const MAX_LATE_STEPS = 32;
export const MAX_LATE_FILES = 256;
/** Commands that the gate evaluates, beyond one for each character of the script. */
export const GATE_STEPS = 100_000;
/** Cases of one statement. */
export const MAX_CASES = 2000;
/** Arms of a shell's `case` that an unknown subject is tested against. Each arm of a longer one is still followed. */
export const MAX_TESTED_ARMS = 256;
/** Rounds in which a loop, a `retry` or a recursion must reach its fixed point. */
export const MAX_ROUNDS = 60;
/** Shell commands, calls and scripts inside one another. */
export const MAX_SHELL_NESTING = 150;
/** Times that a script starts or sources itself. */
export const MAX_SELF_STARTS = 2;
/** Programs that start one another, as `sudo env nice` do. */
export const MAX_WRAPPERS = 24;
/** Starts of one `xargs` that a simulation takes as sure. Each later one may or may not come about. */
export const MAX_SURE_STARTS = 32;
/** Links that one path leads through. A simulation reports a possible failure instead. */
export const MAX_LINKS = 8;

// Past these, the analysis goes on with less precision.

/** Cases of one statement, before the alternatives of further values are merged instead of being tried one by one. */
export const MAX_BREADTH = 128;
/** The same, once the budget is spent. */
export const BREADTH_OVER_BUDGET = 8;
/** A shell command merges sooner: past this many cases, a variable with more than a few alternatives is merged. */
export const USUAL_BREADTH = 16;
export const FEW_ALTERNATIVES = 4;
/** A word with more expansions than this, such as a here-document, allows its command only so many cases. */
export const MAX_EXPANSIONS = 6;
export const BREADTH_OF_LONG_WORD = 8;
/** Cases that a shell function which never returns may take, before its calls share one generalised input. */
export const MAX_STEPS_TO_EXIT = 600;
/** Cases that a shell function may take, before calls that differ only in their arms share a summary. */
export const MAX_STEPS_WITH_ARMS = 20;
/** How deep path constraints are followed to the constraints of the values that they name. */
export const MAX_RECALLS = 3;
/** Path constraints that a value keeps from each side of a join. */
export const MAX_GUARDS = 4;
/** Texts that a hole is known not to be. The oldest are forgotten. */
export const MAX_EXCLUDED = 64;
/** Items of a list, and alternative lists, that a loop evaluates one by one instead of to a fixed point. */
export const MAX_UNROLLED_ITEMS = 256;
export const MAX_UNROLLED_LISTS = 4;
/** Items that such a fixed point joins. More are merged into one value. */
export const MAX_JOINED_ITEMS = 128;
/** Rounds of a loop or a recursion that join, before the later ones widen. */
export const EXACT_ROUNDS = 2;
/** The same for a shell loop, and its rounds that are evaluated one by one while each is sure to come. */
export const EXACT_SHELL_ROUNDS = 3;
export const MAX_UNROLLED_ROUNDS = 64;
/** Paths of which a check remembers whether they exist. The oldest are forgotten. */
export const MAX_KNOWN_PATHS = 48;
/** `cd` commands whose failures are told apart. A finding says of any later one only that a `cd` fails. */
export const MAX_NAMED_CDS = 64;
/** Directories that the gate tells apart at one point. Past that, the script may be anywhere. */
export const MAX_GATE_DIRECTORIES = 16;
/** Attempts of a `retry` that are evaluated one by one. */
export const EXACT_ATTEMPTS = 8;
/** Recursive calls that are followed one by one, where the preset asks for that. */
export const EXACT_RECURSION = 100;
/** Temporary files of one statement that are told apart. */
export const MAX_TEMPS_OF_ONE_LINE = 4;
/** Failures of one statement that are kept whole. Of later ones it keeps one of each sort. */
export const MAX_OWN_FAILURES = 12;
/** Open questions of one statement, past which a simulation names no more. Its verdict stays the same. */
export const MAX_UNKNOWNS = 100;
/** Texts that a file may hold which a program's model tries one by one. It reads more as one text. */
export const MAX_CONTENTS = 3;
/** Pieces of what a program reads, before it becomes unknown text with the same taint. */
export const MAX_CONTENT_PIECES = 24;
/** Directories above the working one in which `npm run` looks for its `package.json`. Past that, its reach is unknown. */
export const MAX_PACKAGE_LEVELS = 8;

// Past these, a shell expansion or test is not worked out. Its result is then unknown.

/** Arithmetic in the values of variables that arithmetic names. */
export const MAX_ARITHMETIC_DEPTH = 4;
/** Words of one brace expansion. If they may differ in more than a number, that is a gap too. */
export const MAX_BRACE_WORDS = 256;
/** Characters in which `${name/pattern/text}` searches. */
export const MAX_REPLACED_TEXT = 500;
/** Words of one `test` command. */
export const MAX_TEST_WORDS = 64;
/** Characters of one literal piece of a shell value, which a loop may double and double. */
export const MAX_SHELL_TEXT = 100_000;

// Past these, the output of a text filter is not computed. It is then unknown text, made from the filter's input.

/** Characters of a call's arguments, of its input, or of its output. */
export const MAX_FILTER_TEXT = 65_536;
export const MAX_AWK_PROGRAM = 512;
export const MAX_CUT_RANGES = 64;
export const MAX_EXPR_WORDS = 200;
export const MAX_GREP_PATTERNS = 32;
export const MAX_SED_COMMANDS = 64;
export const MAX_SEQ_NUMBERS = 10_000;
export const MAX_SORT_KEYS = 8;
export const MAX_REGEX_LENGTH = 1024;
/** Characters times automaton states. One search is linear, but a search for every match need not be. */
export const MAX_REGEX_STEPS = 4_000_000;

// These change only how much work is done.

/** Compiled regular expressions of text filters. */
export const KEPT_REGEXES = 200;
/** Older summaries that are kept beside the latest, for one callee, calling context and set of arguments. */
export const KEPT_SUMMARIES = 6;
/** Facts for each statement, on average, before an activation's repeated facts are removed. */
export const FACTS_PER_VISIT = 8;
/** Statements inside one another, through calls and blocks, before a call is put off to a fresh stack. */
export const MAX_NESTING = 80;
/** Times that one callee is put off. A recursion whose summary is never kept would otherwise be put off for ever. */
export const MAX_POSTPONEMENTS = 4;
