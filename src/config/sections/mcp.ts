import * as z from 'zod/mini'

const patterns = (byDefault: string[]) => z._default(z.array(z.string().check(z.minLength(1))), byDefault)

/** `winnow mcp` does not skip a mistake in these, as it would in any other setting: it refuses the calls they guard. */
export const mcpLists = {
  /** Gitignore-style globs for files to hide, besides the built-in secrets. */
  denyFiles: patterns([]),
  /** Globs for built-in secrets to show after all. `denyFiles` outranks it. */
  allowFiles: patterns([]),
  /** The gateway's tools that may be found and called. */
  allowTools: patterns(['*']),
  /** Those that may not. It outranks `allowTools`. */
  denyTools: patterns([]),
}

export const mcpSettings = z.strictObject({
  ...mcpLists,
  /** How long a server behind the gateway may take to start, and to list its tools. */
  startTimeoutSeconds: z._default(z.int().check(z.positive(), z.lte(3600)), 60),
  /** How long one of its tools may take. At most a week. */
  callTimeoutSeconds: z._default(z.int().check(z.positive(), z.lte(604_800)), 3600),
})
