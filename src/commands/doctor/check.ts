import { errorMessage } from '../../base/text.js'
import type { CommandContext, Finding } from '../types.js'

/** One part's test. */
export interface Check {
  name: string
  /** What to do if `run` throws. */
  fix: string
  /** Resolves with what was shown to work, or with findings of its own. */
  run(context: CommandContext): Promise<string | Omit<Finding, 'name'>[]>
}

/** Far above what any check needs on a busy machine. */
const TIMEOUT_MS = 30_000

export function expectThat(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new Error(fault)
}

export async function runCheck({ name, fix, run }: Check, context: CommandContext): Promise<Finding[]> {
  let timer: NodeJS.Timeout | undefined
  const timeout = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer after ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS)
  })
  try {
    const result = await Promise.race([run(context), timeout])
    if (typeof result === 'string') return [{ name, status: 'ok', detail: result }]
    return result.map((finding) => ({ name, ...finding }))
  } catch (error) {
    return [{ name, status: 'fail', detail: errorMessage(error), fix }]
  } finally {
    clearTimeout(timer)
  }
}
