// An installer for a host that is set up by changing its files. Every change is planned before the first is made.
import { existsSync, rmSync } from 'node:fs'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { distFile } from '../../base/package.js'
import type { Installer, InstallOptions } from './installer.js'
import { type Receipt, saveReceipt } from './receipt.js'
import { writeUserFile } from './write.js'

export interface Change {
  file: string
  before: string
  /** Null deletes the file. */
  after: string | null
  encode(text: string): Buffer
  receipt?: Receipt
  /** What the user should know about Winnow beside their other settings. */
  caution?: string | undefined
}

/** What Winnow keeps in one file. Planning writes nothing, and throws if the file cannot be read or changed safely. */
export interface Part {
  /** Where new entries go. */
  file(): string
  /** Adds the entries or brings them up to date. If there is nothing to do, `after` equals `before`. */
  addition(options: Partial<InstallOptions>): Change
  /** Empty if Winnow is not there. */
  removals(): Change[]
}

export interface FileInstaller extends Installer {
  /** `outdated` if `install` would change entries that are there. Throws if a settings file cannot be read. */
  state(): 'absent' | 'current' | 'outdated'
}

const RUNNER_CACHE = /[\\/](?:_npx|dlx|bunx-[^\\/]*)[\\/]/

export function explained<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (cause) {
    throw new Error(`${file} was left as it is: ${(cause as Error).message}. Fix that and try again.`, { cause })
  }
}

const isNeeded = ({ before, after }: Change): boolean => after !== before

async function apply(
  { file, before, after, encode, receipt }: Change,
  { dryRun, report }: InstallOptions,
): Promise<void> {
  const verb = after === null ? 'delete' : existsSync(file) ? 'change' : 'create'
  const format = { context: 2, headerOptions: FILE_HEADERS_ONLY }
  report(createTwoFilesPatch(file, file, before, after ?? '', undefined, undefined, format).replaceAll('\r\n', '\n'))
  if (dryRun) return report(`Would ${verb} ${file}. Nothing was written.`)
  try {
    if (after === null) rmSync(file)
    else await writeUserFile(file, encode(after))
  } catch (cause) {
    throw new Error(`Could not ${verb} ${file}: ${(cause as Error).message}. Make the change above by hand.`, { cause })
  }
  await saveReceipt(file, receipt)
}

/** `next` is what the user has to do after an install. */
export function fileInstaller(parts: [Part, ...Part[]], next: string): FileInstaller {
  const removals = (): Change[] => parts.flatMap((part) => part.removals())

  return {
    state() {
      if (removals().length === 0) return 'absent'
      return parts.some((part) => isNeeded(part.addition({}))) ? 'outdated' : 'current'
    },

    async install(options) {
      const { dryRun, report } = options
      const changes = parts.map((part) => part.addition(options))
      for (const change of changes.filter(isNeeded)) await apply(change, options)
      if (!changes.some(isNeeded)) report(`Nothing to do: Winnow is already in ${changes[0]!.file}.`)
      else if (!dryRun) report(`Installed. ${next}`)
      for (const { caution } of changes) if (caution) report(caution)
      if (RUNNER_CACHE.test(distFile('winnow.js'))) {
        report('This copy of Winnow is in a cache that may be cleared. Install it for good, and run this again.')
      }
    },

    async uninstall(options) {
      const changes = removals()
      for (const change of changes) await apply(change, options)
      if (changes.length === 0) options.report(`Nothing to do: Winnow is not in ${parts[0].file()}.`)
      else if (!options.dryRun) options.report('Removed. Sessions that are open keep Winnow until they restart.')
    },
  }
}
