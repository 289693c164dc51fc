import { createRequire } from 'node:module'

/** DSH's packages are released together, so one that the plugin can see tells the host's version. */
export function dshVersion(): string | undefined {
  try {
    return createRequire(import.meta.url)('@deepseek-ai/dsh-tools/package.json').version
  } catch {
    return undefined // `doctor` reports the version as unknown.
  }
}
