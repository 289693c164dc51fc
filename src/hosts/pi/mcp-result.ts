// Finds the whole text behind an MCP tool's result, of which Pi keeps the two ends.
import { readFile } from 'node:fs/promises'
import type { CallResult } from '../../conversation/types.js'

const CUT_HEADING = /^Warning: truncated output \(.*\)\nTotal output lines: \d+\n\n/
const CUT_MARK = /…\d+ chars truncated…/

export async function readMcpResult(
  text: string,
  details: unknown,
): Promise<Pick<CallResult, 'output' | 'shown' | 'cut'>> {
  const heading = CUT_HEADING.exec(text)
  if (!heading) return { output: text }
  const file: unknown = Object(details).fullOutputPath
  const kept = text.slice(heading[0].length, text.lastIndexOf('\n\n[Full output: '))
  const mark = CUT_MARK.exec(kept)
  const whole = typeof file === 'string' ? await readFile(file, 'utf8').catch(() => undefined) : undefined
  // If another extension has changed the text, perhaps to hide a secret, the file no longer matches and is not used.
  const matches =
    mark && whole?.startsWith(kept.slice(0, mark.index)) && whole.endsWith(kept.slice(mark.index + mark[0].length))
  return matches ? { output: whole!, shown: text } : { output: text, cut: true }
}
