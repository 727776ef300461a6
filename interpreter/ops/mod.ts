// The handlers of the ops that touch files or the network.
import type { Implementation } from "../handler.ts";
import { ARCHIVE_HANDLERS } from "./archives/mod.ts";
import { BUNDLE_HANDLERS } from "./bundle.ts";
import { CONTENT_HANDLERS } from "./contents.ts";
import { COPY_HANDLERS } from "./copy.ts";
import { ENTRY_HANDLERS } from "./entries.ts";
import { GLOB_HANDLERS } from "./glob.ts";
import { HTTP_HANDLERS } from "./http.ts";
import { INSTALL_HANDLERS } from "./install.ts";
import { NETWORK_HANDLERS } from "./network.ts";

export const HANDLERS: readonly Implementation[] = [
  ...CONTENT_HANDLERS,
  ...ENTRY_HANDLERS,
  ...COPY_HANDLERS,
  ...GLOB_HANDLERS,
  ...ARCHIVE_HANDLERS,
  ...BUNDLE_HANDLERS,
  ...HTTP_HANDLERS,
  ...NETWORK_HANDLERS,
  ...INSTALL_HANDLERS,
];
