import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { folded, paragraphs, table } from '../../base/columns.js'
import { counted, grouped } from '../../base/text.js'
import { unusedName } from '../report/wording.js'
import { HOST_NAMES } from '../transcript.js'
import type { TrimHost } from './choose.js'
import type { Edit, Trimmed, TrimPlan } from './plan.js'

/** With fewer conversations, a tool may just not have had its turn. */
const FEW_CONVERSATIONS = 5

export function totalOf(off: Trimmed[], field: 'tokens' | 'bytes'): number {
  return off.reduce((sum, one) => sum + (one[field] ?? 0), 0)
}

export function diffOf({ file, before, after }: Edit): string {
  const format = { context: 2, headerOptions: FILE_HEADERS_ONLY }
  return createTwoFilesPatch(file, file, before, after, undefined, undefined, format).replaceAll('\r\n', '\n')
}

function promise({ off, listsTools }: TrimPlan): string {
  if (!listsTools) {
    return 'These transcripts do not record the tools that were sent, so the saving is not known. An older version of the host may still send a tool that is off.'
  }
  return `Each request will be about ${counted(totalOf(off, 'tokens'), 'token')} smaller (${counted(totalOf(off, 'bytes'), 'byte')}).`
}

export function evidenceLines(host: TrimHost, project: string, plan: TrimPlan): string[] {
  const { conversations, requests, used, off, edit, caution } = plan
  const evidence = [
    `${HOST_NAMES[host]} in ${project}: ${counted(conversations, 'conversation')}, ${counted(requests, 'request')}.`,
    ...(used.length > 0
      ? ['Used, and so kept:', ...folded(used.map(([name, calls]) => `${name} (${grouped(calls)})`))]
      : []),
  ]
  if (off.length === 0) return paragraphs(evidence, ['There is nothing more to switch off.'])
  const rows = off.map((one) => [`  ${unusedName(one)}`, one.tokens ?? 'not recorded'])
  const few = 'That is little to judge by. Pass --keep NAME for whatever you expect to need.'
  return paragraphs(
    evidence,
    table([['Never used', 'Tokens in each request'], ...rows]),
    [promise(plan), ...(conversations < FEW_CONVERSATIONS ? [few] : []), ...(caution ? [caution] : [])],
    [diffOf(edit)],
  )
}
