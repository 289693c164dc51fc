import { footer, PREFIX } from '../../base/marks.js'
import type { Runtime } from '../../conversation/runtime.js'
import { shorten } from '../../conversation/shorten.js'
import { estimateTokens } from '../../tokens/estimate.js'
import type { Reading } from './client.js'
import { recallCommand } from './launcher.js'

export async function condenseResult(
  runtime: Runtime,
  { replaceWith, maxBytes, ...reading }: Reading,
  call: { command: string; conversation: string | undefined },
): Promise<object | undefined> {
  // These clients have no recall tool, so the last line names a command. They cut long output, hence the options.
  const lastLine = `${PREFIX} full output (add --lines A-B or --grep REGEX for a part): ${recallCommand(runtime)} `
  const room = maxBytes - Buffer.byteLength(lastLine)
  const result = await shorten(runtime, { ...reading, ...call, maxBytes: room })
  if (!result) return undefined
  const text = result.text.slice(0, result.text.lastIndexOf(footer(result.id))) + lastLine + result.id
  const after = estimateTokens(text) - result.after
  runtime.ledger.record({ feature: result.by, kind: 'overhead', conversation: call.conversation, before: 0, after })
  return replaceWith(text)
}
