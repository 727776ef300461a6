import assert from "node:assert/strict";
import { test } from "node:test";
import { needs } from "../../test/support/mod.ts";
import { probe } from "./probe.ts";

const confinerThat = (confine) => async () => ({ confine, survivors: () => [], close() {} });

test("probe() rejects a mechanism that lets the write through", needs("bash"), async () => {
  await assert.rejects(probe(confinerThat((launch) => launch)), /write was not refused/);
});

test("probe() rejects a mechanism that lets the connection through", needs("bash"), async () => {
  const losesWrite = (launch) => ({ ...launch, argv: launch.argv.with(-2, "/dev/null") });
  await assert.rejects(probe(confinerThat(losesWrite)), /connection was not refused/);
});

test("probe() takes a program that did not run for no proof", needs("bash"), async () => {
  const fails = (launch) => ({ ...launch, argv: ["bash", "-c", "echo bad profile; exit 65"] });
  await assert.rejects(probe(confinerThat(fails)), /bad profile/);
});
