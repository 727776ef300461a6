// What counts as a secret, and the one masker that runs, simulations and reports all use.
export { createMasker, MASK, type Masker } from "./masker.ts";
export { isCredentialName, isSecretName } from "./names.ts";
export { blankOut, learnWritten, redactedLines, type Redactor, secretSpans } from "./source.ts";
export { isCredentialFile, isKeyStore } from "./files.ts";
