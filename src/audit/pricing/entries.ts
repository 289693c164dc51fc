// A thread without its text, which is all that is kept of it until its file ends.
import { fileOf } from '../../conversation/calls.js'
import { estimateByLines, estimateTokens } from '../../tokens/estimate.js'
import { argumentText, type Category, categoryOf, kindOf } from '../kinds.js'
import type { Request, Result, Step } from '../transcript.js'
import type { Piece } from './context.js'

const LISTED_TOKENS = 100
const TARGET_CHARS = 200
/** Of a longer text only some lines are priced, since the provider's count corrects the estimate. */
const SAMPLED_CHARS = 2000
const SAMPLE_STEP = 5

export interface SizedTool {
  name: string
  tokens: number
  bytes: number
}

export type Entry = Request | Piece | { type: 'compaction' } | { type: 'tools'; tools: SizedTool[] }

function pieceOf(category: Category, text: string, written: boolean): Piece {
  const tokens = estimateByLines(text, text.length > SAMPLED_CHARS ? SAMPLE_STEP : 1)
  return { type: 'piece', category, tokens, written, cost: 0, call: undefined }
}

export class ThreadEntries {
  readonly entries: Entry[] = []
  readonly used = new Map<string, number>()

  take(step: Step): void {
    if (step.type === 'result') this.takeResult(step)
    else if (step.type === 'use') this.used.set(step.tool, (this.used.get(step.tool) ?? 0) + 1)
    else if (step.type === 'tools') {
      const tools = step.tools.map(({ name, text }) => ({
        name,
        tokens: estimateTokens(text),
        bytes: Buffer.byteLength(text),
      }))
      this.entries.push({ type: 'tools', tools })
    } else if (step.type !== 'message') this.entries.push(step)
    else if (step.text !== '' && step.role !== 'thinking') {
      // Reasoning is sized by the provider's count of output, since most hosts show a summary of it or nothing.
      this.entries.push(pieceOf(step.role === 'prompt' ? 'prompt' : 'messages', step.text, step.role === 'assistant'))
    }
  }

  private takeResult(result: Result): void {
    const { tool, args, command, text, frame = '' } = result
    const category = categoryOf(result)
    const piece = pieceOf(category, text, false)
    piece.tokens += estimateTokens(frame)
    if (piece.tokens >= LISTED_TOKENS) {
      const target = command ?? fileOf({ kind: kindOf(result), args }) ?? args.pattern ?? args.url ?? ''
      piece.call = { tool, target: String(target).slice(0, TARGET_CHARS) }
    }
    this.entries.push(pieceOf(category, argumentText(args), true), piece)
  }
}
