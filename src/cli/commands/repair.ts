import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { counted, errorMessage } from '../../base/text.js'
import { expandHome } from '../../config/home.js'
import { repairLog } from '../../hosts/dsh/logs/repair.js'
import { runningDsh } from '../../hosts/dsh/logs/running.js'
import { dshHome, surveyLogs } from '../../hosts/dsh/logs/survey.js'
import { parseFlags, print, UsageError } from '../command.js'

export const help = `Usage: winnow repair [FOLDER] [--dry-run] [--force] [--json]

Mends the DSH conversations in which an earlier Winnow saved a rule, task state or a tool notice. Without this,
DSH 0.1.5 and later refuse to open them. It works before or after the upgrade, with DSH stopped.

Each log gets a backup beside it, and is replaced in one step, so it is safe to interrupt and to repeat.
The exit code is 1 if a log could not be read or mended.

  FOLDER      Where the logs are. The default is the sessions folder in DSH_HOME, or in ~/.dsh
  --dry-run   Say what would be mended, and change nothing
  --force     Go on although a program that looks like DSH is running
  --json      Print { folder, logs: [{ path, records, backup }], failed: [{ path, reason }] }`

async function refuseWhileRunning(home: string | undefined): Promise<void> {
  const pids = await runningDsh(home).catch((error) => {
    throw new Error(`cannot tell whether DSH is running (${errorMessage(error)}). Stop it, then add --force.`)
  })
  if (pids.length === 0) return
  throw new Error(`DSH is running (process ${pids.join(', ')}), so nothing was changed. Stop it and run this again.`)
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    'dry-run': { type: 'boolean' },
    force: { type: 'boolean' },
    json: { type: 'boolean' },
  })
  const [given, extra] = positionals
  if (extra !== undefined) throw new UsageError(`unexpected argument "${extra}".`)
  const home = dshHome(process.env)
  const folder = given === undefined ? join(home, 'sessions') : resolve(expandHome(given))
  if (given !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${folder} is not a folder.`)
  }
  const say = async (line: string): Promise<void> => (values.json ? undefined : print(`${line}\n`))

  const { affected, unreadable: failed } = await surveyLogs(folder)
  const logs: { path: string; records: number; backup?: string | undefined }[] = affected
  if (logs.length === 0) await say(`No conversation in ${folder} needs a repair.`)
  else await say(`${counted(logs.length, 'conversation')} to mend. Only the labels on Winnow's own records change:`)
  for (const { path, records } of logs) await say(`  ${path} (${counted(records, 'record')})`)

  if (logs.length > 0 && values['dry-run']) await say('Nothing was changed. Run this without --dry-run to mend them.')
  else if (logs.length > 0) {
    // Any copy of DSH may have been pointed at a folder that is given by name.
    if (!values.force) await refuseWhileRunning(given === undefined ? home : undefined)
    for (const log of logs) {
      log.backup = await repairLog(log.path).catch(
        (error) => void failed.push({ path: log.path, reason: errorMessage(error) }),
      )
    }
    const mended = logs.filter(({ backup }) => backup).length
    if (mended > 0)
      await say(`Mended ${counted(mended, 'conversation')}. Each original is beside its log, ending in .bak.`)
  }
  for (const { path, reason } of failed) await say(`Left as it is: ${path}: ${reason}`)
  if (values.json) await print(`${JSON.stringify({ folder, logs, failed })}\n`)
  return failed.length > 0 ? 1 : 0
}
