import * as z from 'zod/mini'

/** A relative folder would be resolved against the repository, which could then grant trust to itself. */
const absoluteFolder = z
  .string()
  .check(z.regex(/^([/\\]|~$|~[/\\]|[A-Za-z]:[/\\])/, 'must be an absolute path or start with ~/'))

export const memorySettings = z.strictObject({
  trustedSkillSources: z._default(z.array(z.string()), ['user-dsh', 'user-agents', 'bundled']),
  trustedSkillFolders: z._default(z.array(absoluteFolder), []),
})
