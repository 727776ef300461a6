import { defineTool, didYouMean, DIRECTORY_FLAG, FILE_FLAG, POLICY_FLAGS, UsageError } from "../frame/mod.ts";
import { type Colors, columns, jsonText, print, stdoutColors, wrap } from "../output/mod.ts";
import { RUN_FLAGS } from "../run/flags.ts";
import { allTopics, type Entry, flagEntries, type Topic, type TopicKind } from "./topics.ts";

function table(entries: readonly Entry[], colors: Colors): string {
  return columns(
    entries.map(({ name, summary }) => [name, summary]),
    colors.cyan,
  );
}

function renderTopic(topic: Topic, colors: Colors): string {
  return [
    `${colors.bold(topic.usage ?? topic.name)} ${colors.dim(`(${topic.kind})`)}\n${wrap(topic.summary, "  ")}\n`,
    topic.text && `${wrap(topic.text, "  ")}\n`,
    table(topic.entries ?? [], colors),
    ...(topic.examples ?? []).map(({ title, source }) => `  ${title}:\n${source.trim().replace(/^(?=.)/gm, "    ")}\n`),
  ]
    .filter(Boolean)
    .join("\n");
}

function renderOverview(topics: readonly Topic[], colors: Colors): string {
  const of = (kind: TopicKind) => topics.filter((topic) => topic.kind === kind);
  const section = (title: string, entries: readonly Entry[]) =>
    `${colors.bold(`${title}:`)}\n${table(entries, colors)}`;
  return [
    `${colors.bold("Usage:")} perch [flags] COMMAND [ARGS…]\n       perch TOOL [flags]\n`,
    section("Tools", of("tool")),
    section("Flags of a run", flagEntries({ ...FILE_FLAG, ...DIRECTORY_FLAG, ...RUN_FLAGS })),
    section("Policy flags", flagEntries(POLICY_FLAGS)),
    section("Topics", [...of("list"), ...of("concept")]),
    "`perch help NAME` explains a topic, tool, flag, op, error kind or rule.\n",
  ].join("\n");
}

function spellings(topic: Topic): string[] {
  return [topic.name, ...(topic.aliases ?? [])];
}

/** Dashes before a flag's name may be left out. What is spelled exactly comes first. */
function findTopics(topics: readonly Topic[], word: string): Topic[] {
  const exact = topics.filter((topic) => spellings(topic).includes(word));
  const dashed = word.startsWith("-") ? [] : topics.filter((topic) => spellings(topic).includes(`--${word}`));
  const found = [...new Set([...exact, ...dashed])];
  if (found.length > 0) return found;
  const near = didYouMean(
    word,
    topics.flatMap(spellings).map((name) => (word.startsWith("-") ? name : name.replace(/^--/, ""))),
  );
  throw new UsageError(
    `there is no help on "${word}"`,
    near ?? `\`perch help\` lists the topics; for a command of the file, use \`perch ${word} --help\``,
  );
}

export const tool = defineTool({
  name: "help",
  summary: "Explain a tool, flag, concept, op, error kind or rule",
  operands: "[topic]",
  flagsAsWords: true,
  flags: { json: { kind: "switch", summary: "Print it as JSON" } },
  examples: ["perch help --no-shell", "perch help shell-injection"],
  async run({ flags, words: [word] }) {
    const all = await allTopics();
    const topics = word === undefined ? all : findTopics(all, word);
    const colors = stdoutColors();
    if (flags.json) print(`${jsonText({ schema: 1, topics })}\n`);
    else if (word === undefined) print(renderOverview(all, colors));
    else print(topics.map((topic) => renderTopic(topic, colors)).join("\n"));
    return 0;
  },
});
