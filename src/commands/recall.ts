// `/winnow recall` shows an original to the user alone, so unlike the tool and `winnow recall` it costs no tokens.
import { counted } from '../base/text.js'
import type { Runtime } from '../conversation/runtime.js'
import { recallPage } from '../tools/recall/page.js'
import type { Arguments, CommandContext, Report } from './types.js'

export const options = ['lines', 'grep']
export const takesWords = true

/** How a page tells the model to go on. */
const NEXT_PAGE = /Continue with lines "([^"]*)"\.$/

/** The store's own message for a missing original is advice to a model, which does not mistype an id. */
export function forPerson(error: unknown, runtime: Runtime): unknown {
  if ((error as { code?: string }).code !== 'GONE') return error
  const kept = `Originals are kept for ${counted(runtime.settings().store.maxAgeDays, 'day')}, unless they are purged.`
  return new Error(`Nothing is stored under that id. Check it against the [winnow] line that gave it. ${kept}`)
}

export async function run({ runtime, prefix }: CommandContext, { words, options }: Arguments): Promise<Report> {
  const [id] = words
  if (id === undefined || words.length > 1) {
    throw new Error(
      `Give one recall id, as in "${prefix} recall ID --lines 10-40" or "${prefix} recall ID --grep error".`,
    )
  }
  const original = await runtime.recall.get(id).catch((error) => {
    throw forPerson(error, runtime)
  })
  const text = await recallPage(original, { lines: options.lines, grep: options.grep })
  const grep =
    options.grep === undefined
      ? ''
      : ` --grep ${options.grep.includes('"') ? `'${options.grep}'` : `"${options.grep}"`}`
  const shown = text.replace(NEXT_PAGE, (_, ranges) => `Next page: ${prefix} recall ${id} --lines ${ranges}${grep}`)
  return { lines: [shown], data: { id, text } }
}
