// `/winnow recall` shows an original to the user alone, so unlike the tool and `winnow recall` it costs no tokens.
import { recallPage } from '../tools/recall/page.js'
import type { Arguments, CommandContext, Report } from './types.js'

export const options = ['lines', 'grep']
export const takesWords = true

export async function run({ runtime, prefix }: CommandContext, { words, options }: Arguments): Promise<Report> {
  const [id] = words
  if (id === undefined || words.length > 1) {
    throw new Error(
      `Give one recall id, as in "${prefix} recall ID --lines 10-40" or "${prefix} recall ID --grep error".`,
    )
  }
  const text = await recallPage(await runtime.recall.get(id), { lines: options.lines, grep: options.grep })
  return { lines: [text], data: { id, text } }
}
