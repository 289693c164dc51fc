// Finds the conversations that DSH would refuse to open after an upgrade.
import { readdir, readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { errorMessage } from '../../../base/text.js'
import { expandHome } from '../../../config/home.js'
import { mendLog } from './mend.js'
import { OWN_KINDS_FORMAT } from './sources.js'

export interface Survey {
  /** The logs that need a repair, each with the number of Winnow's records in it. */
  affected: { path: string; records: number }[]
  unreadable: { path: string; reason: string }[]
  /** False if the time ran out first. */
  complete: boolean
}

/** The name holds the format, unless that is 0. A migration writes a new file and leaves the old one. */
const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/
/** Logs lie in `sessions/PROJECT/CONVERSATION`. The third level lets the search start at DSH's home. */
const MAX_DEPTH = 3

export function dshHome(env: NodeJS.ProcessEnv): string {
  return env.DSH_HOME?.trim() ? resolve(expandHome(env.DSH_HOME)) : join(homedir(), '.dsh')
}

/** The logs under `folder` that DSH has yet to migrate. */
async function* oldLogs(folder: string, depth: number, survey: Survey): AsyncGenerator<string> {
  const names = await readdir(folder).catch((error) => {
    if (!['ENOENT', 'ENOTDIR'].includes(error.code))
      survey.unreadable.push({ path: folder, reason: errorMessage(error) })
    return []
  })
  const formatOf = (name: string): number => Number(LOG_NAME.exec(name)![1] ?? 0)
  const logs = names.filter((name) => LOG_NAME.test(name))
  const newest = Math.max(...logs.map(formatOf))
  for (const name of logs) if (formatOf(name) === newest && newest < OWN_KINDS_FORMAT) yield join(folder, name)
  if (logs.length > 0 || depth === MAX_DEPTH) return
  for (const name of names.sort()) yield* oldLogs(join(folder, name), depth + 1, survey)
}

export async function surveyLogs(folder: string, timeLimitMs = Number.POSITIVE_INFINITY): Promise<Survey> {
  const survey: Survey = { affected: [], unreadable: [], complete: true }
  const deadline = performance.now() + timeLimitMs
  for await (const path of oldLogs(folder, 0, survey)) {
    if (performance.now() > deadline) return { ...survey, complete: false }
    try {
      const { records } = mendLog(path, await readFile(path))
      if (records > 0) survey.affected.push({ path, records })
    } catch (error) {
      survey.unreadable.push({ path, reason: errorMessage(error) })
    }
  }
  return survey
}
