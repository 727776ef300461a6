/** What a built program carries besides perch. It is JSON, with each content as gzip in base64. */
export interface Payload {
  /** True for a script that needs Node, and false for an executable that contains Node. */
  readonly isScript: boolean;
  /** The invoked file first. Paths are relative to its directory. */
  readonly sources: readonly { readonly path: string; readonly content: string }[];
  /** The source that each of the loader's look-ups found, in their order. */
  readonly lookups: readonly number[];
  /** What the placeholders in imports stood for. */
  readonly facts: Readonly<Record<string, string | undefined>>;
  readonly variables: Readonly<Record<string, string | undefined>>;
  /** The native module that confines programs, on a system that has one. */
  readonly addon?: string;
  readonly bundle: readonly { readonly name: string; readonly mode: number; readonly content: string }[];
}
