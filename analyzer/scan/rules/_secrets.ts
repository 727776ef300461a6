import { holesOf, isCredentialFile, isCredentialName, type Origin, type Text } from "../../../language/mod.ts";
import { isSecretOutput } from "../../models/programs/mod.ts";

/** `${KUBECONFIG}`, `${SSH_KEY_FILE}`. */
function isNamedSecretFile(path: string): boolean {
  const variable = /^\$\{(\w+?)(?:_FILE|_PATH)?\}$/.exec(path)?.[1];
  return variable !== undefined && (variable === "KUBECONFIG" || isCredentialName(variable));
}

function isSecret(origin: Origin): boolean {
  const { source, name } = origin;
  if (source === "env") return name === "*" || isCredentialName(name);
  if (source === "file") return isCredentialFile(name) || isNamedSecretFile(name);
  return isSecretOutput(origin);
}

/** The secrets in a text. A number or a strong hash that was computed from one gives nothing away. */
export function secretsIn(text: Text): Origin[] {
  const secrets: Origin[] = [];
  for (const { alphabet, digestOf, origins } of holesOf(text))
    if (alphabet !== "number" && !digestOf) origins.forEach((origin) => isSecret(origin) && secrets.push(origin));
  return secrets;
}
