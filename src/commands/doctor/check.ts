import { errorMessage } from '../../base/text.js'
import type { Check, CommandContext, Finding } from '../types.js'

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
