import { UnknownList } from "../../text.ts";
import { isObject, toJson } from "../../value.ts";
import { badValue } from "../bad_value.ts";
import { opFamily } from "../define_op.ts";
import { documentOf, valueAt } from "../json.ts";

const defineOp = opFamily("JSON");

export const jsonParse = defineOp("json_parse", () => ({
  summary: "Read JSON text. Arrays become lists, objects keep their keys in order, and `null` becomes empty text.",
  example: `config = json_parse '{"port": 8080}'`,
  params: { text: "value" },
  result: "any",
  raises: ["bad_value"],
  evaluate: ({ text }) => documentOf(text, "json_parse"),
}));

export const jsonGet = defineOp("json_get", () => ({
  summary: 'Follow a path such as `.owner.login`, `items[0].id` or `["a.b"]`. One that leads nowhere gives empty text.',
  example: `id = json_get '{"items": [{"id": 7}]}' "items[0].id"`,
  params: { doc: "value", path: "text" },
  result: "any",
  raises: ["bad_value"],
  evaluate: ({ doc, path }) => valueAt(documentOf(doc, "json_get"), path),
}));

export const jsonKeys = defineOp("json_keys", () => ({
  summary: "List an object's keys, in their order.",
  example: `names = json_keys '{"api": 1, "web": 2}'`,
  params: { doc: "value" },
  result: "list",
  raises: ["bad_value"],
  evaluate({ doc }) {
    const object = documentOf(doc, "json_keys");
    if (!isObject(object))
      throw badValue("json_keys", typeof doc === "string" ? doc : toJson(doc), "is not a JSON object");
    return [...object.keys()];
  },
  model({ doc }, context) {
    context.mayFail("bad_value", "the value may not be a JSON object");
    return new UnknownList(context.derive([doc]));
  },
}));

export const jsonStringify = defineOp("json_stringify", () => ({
  summary: "Give a value as compact JSON. Text becomes a JSON string, even if it looks like JSON.",
  example: `quoted = json_stringify 'say "hi"'`,
  params: { value: "value" },
  result: "text",
  evaluate: ({ value }) => toJson(value),
  model: ({ value }, context) => context.derive([value], { nonEmpty: true }),
}));
