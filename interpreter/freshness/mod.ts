// The files of `sources` and `generates`, and the stored record that says whether a command is up to date.
export { type FileSet, fileSet, listFiles, placed, withSlashes } from "./file_set.ts";
export { digestOf, type Snapshot, stampsOf, takeSnapshot } from "./fingerprint.ts";
export { readRecord, type RunRecord, type Success, writeRecord } from "./record.ts";
export { announceSources } from "./watched_sources.ts";
