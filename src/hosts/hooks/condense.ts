import { footer, PREFIX } from '../../condense/marks.js'
import { ID_LENGTH } from '../../store/content-id.js'
import { estimateTokens } from '../../tokens/estimate.js'
import type { Runtime } from '../../tools/runtime.js'
import { shorten } from '../../tools/shorten.js'
import type { Reading } from './client.js'
import { recallCommand } from './launcher.js'

/** These clients have no recall tool, so the last line names a command. They cut long output, hence the options. */
function shellFooter(runtime: Runtime, id: string): string {
  return `${PREFIX} full output (add --lines A-B or --grep REGEX for a part): ${recallCommand(runtime, id)}`
}

export async function condenseResult(
  runtime: Runtime,
  { replaceWith, maxBytes, ...reading }: Reading,
  call: { command: string; conversation: string | undefined },
): Promise<object | undefined> {
  const room = maxBytes - Buffer.byteLength(shellFooter(runtime, '0'.repeat(ID_LENGTH)))
  const result = await shorten(runtime, { ...reading, ...call, maxBytes: room })
  if (!result) return undefined
  const text = result.text.slice(0, result.text.lastIndexOf(footer(result.id))) + shellFooter(runtime, result.id)
  const after = estimateTokens(text) - result.after
  runtime.ledger.record({ feature: result.by, kind: 'overhead', conversation: call.conversation, before: 0, after })
  return replaceWith(text)
}
