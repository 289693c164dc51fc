import { existsSync, lstatSync, readdirSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline/promises'
import { audit } from '../../audit/audit.js'
import { HOST_NAMES } from '../../audit/transcript.js'
import { isTrimHost, TRIM_HOSTS, type TrimHost } from '../../audit/trim/choose.js'
import { type Edit, planTrim } from '../../audit/trim/plan.js'
import { diffOf, evidenceLines, totalOf } from '../../audit/trim/terminal.js'
import { forgetTrim, planUndo, recordTrim } from '../../audit/trim/undo.js'
import { suggest } from '../../base/nearest.js'
import { errorMessage } from '../../base/text.js'
import { parseDays, startOfDay } from '../../commands/period.js'
import { expandHome } from '../../config/home.js'
import { createRuntime, type Runtime } from '../../conversation/runtime.js'
import { parseFlags, print, UsageError } from '../command.js'
import { writeUserFile } from '../install/write.js'
import { withProgress } from '../progress.js'

export const help = `Usage: winnow trim HOST [--project FOLDER] [--days N] [--keep NAME]… [--dry-run] [--yes] [--undo] [--json]

Switches off the tools and MCP servers that this project's conversations never used, in the host's own settings for
the project. It shows its evidence and the change first, and in a terminal it asks. File and shell tools always stay.

  HOST               claude (.claude/settings.local.json) or codex (.codex/config.toml)
  --project FOLDER   The project, if it is not the current folder
  --days N           Judge by the conversations of the last N days only
  --keep NAME        Leave this tool or server on. Commas may separate several
  --dry-run          Show the evidence and the change, and write nothing
  --yes              Do not ask
  --undo             Put the settings file back as it was
  --json             Print { file, changed, conversations, requests, tokens, bytes, off: [{ kind, name, tokens }] }`

const FLAGS = {
  project: { type: 'string' },
  days: { type: 'string' },
  keep: { type: 'string', multiple: true },
  'dry-run': { type: 'boolean' },
  yes: { type: 'boolean', short: 'y' },
  undo: { type: 'boolean' },
  json: { type: 'boolean' },
} as const

interface Job {
  runtime: Runtime
  host: TrimHost
  project: string
  flags: ReturnType<typeof parseFlags<typeof FLAGS>>['values']
  /** Prints unless the output is JSON. */
  say(...lines: string[]): Promise<void>
}

async function write({ file, bytes }: Edit): Promise<void> {
  try {
    // A link into the user's dotfiles is theirs to remove.
    if (bytes || lstatSync(file).isSymbolicLink()) return await writeUserFile(file, bytes ?? Buffer.alloc(0))
    rmSync(file)
    if (readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file))
  } catch (cause) {
    throw new Error(`Could not change ${file}: ${errorMessage(cause)}. Make the change above by hand.`, { cause })
  }
}

async function isAgreed({ flags }: Job): Promise<boolean> {
  if (flags['dry-run']) return false
  if (flags.yes || !process.stdin.isTTY) return true
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await terminal.question('Make this change? [y/N] ').catch(() => '') // Ctrl-D is a no.
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}

async function trim(job: Job): Promise<object> {
  const { runtime, host, project, flags, say } = job
  const since = flags.days === undefined ? undefined : startOfDay(parseDays(flags.days) - 1).getTime()
  const scope = { paths: [], hosts: [host], project, since, replay: 'none' as const }
  const evidence = await withProgress((onProgress) => audit(runtime, { ...scope, onProgress }))
  if (evidence.spend.conversations.size === 0) {
    throw new Error(
      `${HOST_NAMES[host]} has no conversation in ${project} to judge by. Run this in the project, or give --project.`,
    )
  }
  const keep = flags.keep?.flatMap((list) => list.split(',').map((name) => name.trim())) ?? []
  const plan = planTrim(evidence, { host, project, keep, env: runtime.env })
  const { edit, off, conversations, requests } = plan
  await say(...evidenceLines(host, project, plan))
  const changed = off.length > 0 && (await isAgreed(job))
  if (changed) {
    const takeBack = await recordTrim(runtime.home, plan)
    await write(edit).catch(async (error) => {
      await takeBack()
      throw error
    })
    await say(`Done. It holds from the next conversation. "winnow trim ${host} --undo" takes it back.`)
  } else if (off.length > 0) await say('Nothing was written.')
  return {
    file: edit.file,
    changed,
    conversations,
    requests,
    tokens: totalOf(off, 'tokens'),
    bytes: totalOf(off, 'bytes'),
    off,
  }
}

async function undo({ runtime, host, project, flags, say }: Job): Promise<object> {
  const plan = planUndo(runtime.home, host, project)
  if (!plan) {
    await say(`Nothing to undo: "winnow trim ${host}" has changed nothing in ${project}.`)
    return { changed: false }
  }
  const { edit, exact } = plan
  const changed = !flags['dry-run'] && edit.after !== edit.before
  if (edit.after !== edit.before) await say(diffOf(edit))
  if (changed) await write(edit)
  if (flags['dry-run']) await say('Nothing was written.')
  else {
    await forgetTrim(runtime.home, edit.file)
    await say(
      exact
        ? `${edit.file} is as it was.`
        : `${edit.file} has been edited since. Those edits stay, and what trim added is gone.`,
    )
  }
  return { file: edit.file, changed, exact }
}

function projectFolder(given = '.'): string {
  const path = expandHome(given)
  if (!existsSync(path) || !statSync(path).isDirectory()) throw new UsageError(`there is no folder "${given}".`)
  const project = realpathSync.native(path)
  // There, the file would be the host's settings for every project.
  if (existsSync(homedir()) && project === realpathSync.native(homedir())) {
    throw new UsageError('this is your home folder. Run it in a project, or give --project.')
  }
  return project
}

export async function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(args, FLAGS)
  const host = positionals[0]?.toLowerCase()
  if (host === undefined || positionals.length > 1) throw new UsageError(`name one host: ${TRIM_HOSTS.join(' or ')}.`)
  if (!isTrimHost(host)) throw new UsageError(`it cannot trim "${host}". ${suggest(host, TRIM_HOSTS)}`)
  const say = async (...lines: string[]): Promise<void> => (flags.json ? undefined : print(`${lines.join('\n')}\n`))
  const job = { runtime: createRuntime({ host: 'cli' }), host, project: projectFolder(flags.project), flags, say }
  const data = await (flags.undo ? undo(job) : trim(job))
  if (flags.json) await print(`${JSON.stringify(data)}\n`)
  return 0
}
