import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const PROJECT = fileURLToPath(new URL('../data/dsh-logs/--usr--', import.meta.url))

/** The id of the conversation that the first release of Winnow logged. */
export const OLD_CONVERSATION = readdirSync(PROJECT)[0]

/** Puts that conversation into a DSH home, and returns the path of its log. */
export function addOldConversation(dshHome: string) {
  const project = join(dshHome, 'sessions/--usr--')
  cpSync(PROJECT, project, { recursive: true })
  return join(project, OLD_CONVERSATION, 'session.jsonl.zstd')
}
