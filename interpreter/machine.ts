/** The system, in the language's names. */
export interface Machine {
  readonly os: string;
  readonly arch: string;
  readonly windows: boolean;
}

const OS_NAMES: Readonly<Record<string, string>> = { win32: "windows", sunos: "solaris" };
const ARCH_NAMES: Readonly<Record<string, string>> = { x64: "amd64", ia32: "386", mipsel: "mipsle" };

/** From Node's names for a platform and a processor. */
export function machineOf(platform: string, arch: string): Machine {
  return { os: OS_NAMES[platform] ?? platform, arch: ARCH_NAMES[arch] ?? arch, windows: platform === "win32" };
}
