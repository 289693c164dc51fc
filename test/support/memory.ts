import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const OVERFLOW = { status: 400, message: 'This model maximum context length is 100 tokens' }

/** The texts of a request's history, one for each message. */
export function historyOf({ body }) {
  return body.messages.slice(1).map((message) => message.content ?? '')
}

export function wholeText(request) {
  return historyOf(request).join('\n')
}

/** The newest message that opens with `<tag>`. */
export function newest(request, tag: string) {
  return historyOf(request).findLast((text) => text.startsWith(`<${tag}>`))
}

export function countEvents({ events }, type: string) {
  return events.filter((event) => event.type === type).length
}

/** A file of about 5,000 characters with one fact in its middle. */
export function notes(n: number, lines = 100) {
  const line = (i: number) =>
    i === lines / 2 ? `the code of vault ${n} is ${n * 1111}` : `note ${n}.${i} `.padEnd(45, '.')
  return Array.from({ length: lines }, (_, i) => line(i)).join('\n')
}

export function read(path: string) {
  return { tool: 'read', args: { file_path: path } }
}

export function ledgerRecords(home: string) {
  const folder = join(home, 'ledger')
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jsonl')) : []
  return files.flatMap((name) =>
    readFileSync(join(folder, name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  )
}

export function pinStore() {
  let [rules, state] = [[], []]
  return {
    rules: () => rules,
    state: () => state,
    saveRules: (next) => {
      rules = next
    },
    saveState: (next) => {
      state = next
    },
  }
}
