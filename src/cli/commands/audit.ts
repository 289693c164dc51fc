import { existsSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { type Audit, audit, REPLAY_MODES } from '../../audit/audit.js'
import { reportPage } from '../../audit/report/page.js'
import { reportOf } from '../../audit/report/report.js'
import { reportLines } from '../../audit/report/terminal.js'
import { HOST_NAMES, type Host } from '../../audit/transcript.js'
import { suggest } from '../../base/nearest.js'
import { counted, errorMessage } from '../../base/text.js'
import { parseDays, startOfDay } from '../../commands/period.js'
import { expandHome } from '../../config/home.js'
import { createRuntime } from '../../conversation/runtime.js'
import { parseFlags, print, UsageError } from '../command.js'
import { withProgress } from '../progress.js'

const HOSTS = Object.keys(HOST_NAMES) as Host[]

export const help = `Usage: winnow audit [PATH…] [--days N] [--host HOST] [--project FOLDER] [--html FILE] [--json]

Shows what your agents' conversations cost, why, and what would help. It only reads, and sends nothing anywhere.
With no PATH it finds the transcripts of ${Object.values(HOST_NAMES).join(', ')}.
A PATH is a file or a folder, and the format is told from the content.

  --days N           Only the last N days, today included
  --host HOST        Only these, with commas between: ${HOSTS.join(', ')}
  --project FOLDER   Only conversations in this folder or under it. A folder's name is enough
  --replay MODE      How much to replay through Winnow: sample (a few seconds' worth, the default), all or none
  --html FILE        Also write the report as one page, without commands and paths
  --details          Put commands and paths into that page
  --json             Print { conversations, requests, tokens: { input, cached, output }, cost, split, advice, … }

The prices of cached tokens are the settings audit.cacheReadPrice, cacheWritePrice and hourCacheWritePrice.`

function oneOf<T extends string>(flag: string, text: string, choices: readonly T[]): T {
  const choice = choices.find((one) => one === text.trim().toLowerCase())
  if (!choice) throw new UsageError(`${flag} does not take "${text}". ${suggest(text, choices)}`)
  return choice
}

/** Checked before the audit, which may take a while. A slip must not overwrite a transcript. */
function pagePath(given: string): string {
  const path = resolve(expandHome(given))
  const found = statSync(path, { throwIfNoEntry: false })
  if (found?.isDirectory()) throw new UsageError(`--html takes the name of a file, and "${given}" is a folder.`)
  if (found?.isFile() && found.size > 0 && !/\.html?$/i.test(path)) {
    throw new UsageError(`--html would overwrite "${given}", which is no .html file.`)
  }
  if (!existsSync(dirname(path)))
    throw new UsageError(`--html cannot write "${given}", because its folder does not exist.`)
  return path
}

function nothingFound({ files, places }: Audit, isFiltered: boolean): string[] {
  if (isFiltered) return ['No request matches --days, --host and --project as they were given.']
  if (files > 0) return [`No request with recorded tokens was found in ${counted(files, 'file')}.`]
  return [
    'No transcripts were found in:',
    ...places.map((place) => `  ${place}`),
    'Name a file or folder, as in "winnow audit PATH".',
  ]
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals: paths } = parseFlags(args, {
    days: { type: 'string' },
    host: { type: 'string', multiple: true },
    project: { type: 'string' },
    replay: { type: 'string', default: 'sample' },
    html: { type: 'string' },
    details: { type: 'boolean' },
    json: { type: 'boolean' },
  })
  if (values.details && values.html === undefined) throw new UsageError('--details goes with --html FILE.')
  const since = values.days === undefined ? undefined : startOfDay(parseDays(values.days) - 1).getTime()
  const hosts = values.host?.flatMap((list) => list.split(',')).map((name) => oneOf('--host', name, HOSTS))
  const options = {
    paths,
    since,
    hosts,
    project: values.project,
    replay: oneOf('--replay', values.replay, REPLAY_MODES),
  }
  const page = values.html === undefined ? undefined : pagePath(values.html)

  // By default V8 lets the heap grow to four times what is live, which nearly doubles an audit's peak memory.
  setFlagsFromString('--heap-growing-percent=50')
  const result = await withProgress((onProgress) => audit(createRuntime({ host: 'cli' }), { ...options, onProgress }))
  const report = reportOf(result)
  const nothing = nothingFound(
    result,
    [since, hosts, values.project].some((filter) => filter !== undefined),
  )
  await print(`${values.json ? JSON.stringify(report) : reportLines(report, nothing).join('\n')}\n`)
  if (page === undefined) return 0
  await writeFile(page, reportPage(report, values.details ?? false)).catch((cause) => {
    throw new Error(`The page could not be written: ${errorMessage(cause)}`, { cause })
  })
  console.error(`Wrote ${page}`)
  return 0
}
