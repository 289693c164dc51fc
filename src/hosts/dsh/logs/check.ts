import { join } from 'node:path'
import { counted } from '../../../base/text.js'
import type { Check } from '../../../commands/types.js'
import { dshHome, surveyLogs } from './survey.js'

const TIME_LIMIT_MS = 10_000

/** `doctor`'s test of DSH's conversation logs. It says nothing if there is nothing to do. */
export function logCheck(env: NodeJS.ProcessEnv): Check {
  const fix = 'Stop DSH and run "winnow repair". It keeps a backup of each log.'
  return {
    name: 'dsh logs',
    fix,
    async run() {
      const folder = join(dshHome(env), 'sessions')
      const { affected, unreadable, complete } = await surveyLogs(folder, TIME_LIMIT_MS)
      if (affected.length > 0) {
        const count = `${complete ? '' : 'at least '}${counted(affected.length, 'conversation')}`
        return [{ status: 'fail', detail: `DSH 0.1.5 and later will refuse to open ${count} in ${folder}`, fix }]
      }
      if (complete && unreadable.length === 0) return []
      const detail = complete
        ? `${counted(unreadable.length, 'log')} in ${folder} cannot be read`
        : `${folder} holds more logs than can be checked in ${TIME_LIMIT_MS / 1000} s`
      return [{ status: 'warn', detail, fix: 'Run "winnow repair --dry-run", which reads them all and names them.' }]
    },
  }
}
