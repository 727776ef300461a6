// Surveys what bodies would be with their templates written out, without writing them out: recursion, the limits, a
// `break` or `continue` that no loop would enclose, and the names that `local` binds.
import type { Block, Condition, Expression, Statement, Template, TemplateCall } from "../ir.ts";
import { LIMITS } from "../limits.ts";
import type { Span } from "../source.ts";
import { postorder } from "./graph.ts";
import { mention, refuse, type Report } from "./report.ts";
import { childBlocks } from "./walk.ts";

type Jump = Extract<Statement, { kind: "break" | "continue" }>;

interface Site {
  readonly call: TemplateCall;
  readonly depth: number;
  readonly inLoop: boolean;
}

/** One body: first as written, then with its templates counted in. */
interface Survey {
  ops: number;
  depth: number;
  /** How many templates deep it goes. */
  calls: number;
  readonly sites: Site[];
  locals: string[];
  /** Each jump that none of its loops encloses, with the place in this body that leads to it. */
  readonly strays: { readonly jump: Jump; readonly span: Span }[];
}

interface Body {
  readonly kind: string;
  readonly span: Span;
  readonly body: Block;
  /** Is filled in here, for a body that has it. */
  locals?: readonly string[];
}

export function surveyExpansion(bodies: readonly Body[], report: Report): void {
  const surveys = new Map<Body, Survey>();
  const surveyOf = (body: Body) => {
    let survey = surveys.get(body);
    if (!survey)
      surveys.set(
        body,
        (survey = surveyBlock(body.body, 0, false, { ops: 0, depth: 0, calls: 0, sites: [], locals: [], strays: [] })),
      );
    return survey;
  };
  const order = postorder<Body, Site>(
    bodies,
    (body) => surveyOf(body).sites,
    (site) => site.call.template,
    ({ call }) => reportRecursion(call.template, call.span, report),
  );
  let total = 0;
  let exceeded = false;
  for (const body of order) {
    const survey = surveyOf(body);
    for (const site of survey.sites) include(survey, site, surveyOf(site.call.template));
    if (body.locals && survey.locals.length > 0) body.locals = [...new Set(survey.locals)];
    if (body.kind !== "template") {
      total += survey.ops;
      for (const stray of survey.strays) reportStray(stray, report);
    }
    const message: string | undefined = exceeded ? undefined : excess(survey, total);
    if (message !== undefined)
      refuse(report, { code: "limit", message, span: body.span, help: "use commands or `for_each`" });
    exceeded ||= message !== undefined;
  }
}

function surveyBlock(block: Block, depth: number, inLoop: boolean, survey: Survey): Survey {
  for (let at = 0; at < block.length; at += 1) {
    const statement = block[at] as Statement;
    const { kind } = statement;
    if (kind !== "template") survey.ops++;
    if (kind !== "op" && kind !== "program" && kind !== "command") surveyStatement(statement, depth, inLoop, survey);
  }
  return survey;
}

function surveyStatement(statement: Statement, depth: number, inLoop: boolean, survey: Survey): void {
  const { kind } = statement;
  if (!inLoop && (kind === "break" || kind === "continue"))
    survey.strays.push({ jump: statement, span: statement.span });
  const calls = callsIn(statement);
  for (let at = 0; at < calls.length; at += 1) survey.sites.push({ call: calls[at] as TemplateCall, depth, inLoop });
  if (kind === "assign" && statement.isLocal) survey.locals.push(statement.name.text);
  const children = childBlocks(statement);
  // The `try` that stands for `do … finally` is no block of the author's.
  const inner = kind === "try" && isDo(statement.span) ? depth : depth + 1;
  for (let at = 0; at < children.length; at += 1) {
    survey.depth = Math.max(survey.depth, inner);
    surveyBlock(children[at] as Block, inner, inLoop || kind === "for_each", survey);
  }
}

function isDo({ file, start }: Span): boolean {
  return !file.text.startsWith("try", start);
}

const NO_CALLS: readonly TemplateCall[] = [];

function callsIn(node: Statement | Expression | Condition): readonly TemplateCall[] {
  switch (node.kind) {
    case "template":
      return [node];
    case "assign":
    case "holds":
      return callsIn(node.value);
    case "lookup":
      return node.otherwise ? callsIn(node.otherwise) : NO_CALLS;
    case "assert":
    case "not":
      return callsIn(node.condition);
    case "if":
      return node.arms.some(asksTemplate) ? node.arms.flatMap((arm) => callsIn(arm.condition)) : NO_CALLS;
    default:
      return NO_CALLS;
  }
}

const asksTemplate = ({ condition }: { readonly condition: Condition }): boolean => callsIn(condition).length > 0;

function include(survey: Survey, { call, depth, inLoop }: Site, callee: Survey): void {
  // An empty template counts too: calling it a billion times is still work.
  survey.ops += Math.max(callee.ops, 1);
  survey.depth = Math.max(survey.depth, depth + callee.depth);
  survey.calls = Math.max(survey.calls, callee.calls + 1);
  if (callee.locals.length > 0) survey.locals = [...new Set([...survey.locals, ...callee.locals])];
  const stray = callee.strays[0];
  if (stray && !inLoop) survey.strays.push({ jump: stray.jump, span: call.span });
}

function excess({ ops, depth, calls, sites }: Survey, total: number): string | undefined {
  if (Math.max(ops, total) > LIMITS.expandedOps) {
    return `with its templates expanded, the file passes the limit of ${LIMITS.expandedOps.toLocaleString("en-US")} ops`;
  }
  if (calls > LIMITS.nestedCalls) return `templates call each other deeper than the limit of ${LIMITS.nestedCalls}`;
  if (depth <= LIMITS.nestedBlocks || sites.length === 0) return undefined;
  return `with its templates expanded, blocks are nested deeper than the limit of ${LIMITS.nestedBlocks}`;
}

function reportRecursion(template: Template, span: Span, report: Report): void {
  refuse(report, {
    code: "recursion",
    message: `the template ${mention(template.name)} reaches itself here`,
    span,
    help: "make it a command: commands may call themselves",
    notes: [{ span: template.span, text: "defined here" }],
  });
}

function reportStray({ jump, span }: Survey["strays"][number], report: Report): void {
  refuse(report, {
    code: "syntax",
    message: `${jump.span === span ? "this" : "this template's"} \`${jump.kind}\` is outside any \`for_each\``,
    span,
    help: "`return` leaves a command",
    ...(jump.span !== span && { notes: [{ span: jump.span, text: "it stands here" }] }),
  });
}
