// How text reaches a user: escaped, coloured, framed and written.
export * from "./colors.ts";
export * from "./command_line.ts";
export * from "./escape.ts";
export * from "./layout.ts";
export * from "./source_frame.ts";
export * from "./streams.ts";
export * from "./report_tree.ts";
