// Recorded conversations in their published form: one a line, as `{ id, agent, model, steps }`.
import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { recordingOf, type Segment, scaleOf, scaleSamples } from '../../src/audit/replay/recording.js'
import type { Json, Step } from '../../src/audit/transcript.js'

/** The tokenizer takes quadratic time over a long word, such as a line of base64. */
const PART_CHARS = 1000
const ANY_TEXT = { disallowedSpecial: new Set<string>() }

export interface Recorded {
  id: string
  agent: string
  recording: Segment[]
  /** The model's tokens for each o200k token. */
  scale: number
}

const counted = new Map<string, number>()

/** In o200k tokens. Counting by line lets a line that comes again cost one look-up. */
export function tokens(text: string): number {
  let total = 0
  for (const line of text.split('\n')) {
    if (line === '') continue
    let count = counted.get(line)
    if (count === undefined) {
      const whole = `${line}\n`
      count = 0
      for (let at = 0; at < whole.length; at += PART_CHARS)
        count += countTokens(whole.slice(at, at + PART_CHARS), ANY_TEXT)
      counted.set(line, count)
    }
    total += count
  }
  return total
}

function stepsOf({ role, compact, text, thinking, usage, at, ...call }: Json, model: string): Step[] {
  if (compact) return [{ type: 'compaction' }]
  if (role === 'tool') return [{ type: 'result', ...call, args: call.args ?? {}, text }]
  if (role !== 'assistant') return [{ type: 'message', role, text }]
  return [
    { type: 'request', key: '', at: at * 1000, model, usage },
    { type: 'message', role: 'thinking', text: thinking ?? '' },
    { type: 'message', role: 'assistant', text },
  ]
}

export function readPublished(file: string): Json[] {
  const bytes = readFileSync(file)
  const lines = (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().trim().split('\n')
  return lines.map((line) => JSON.parse(line))
}

export function readRecorded(file: string): Recorded[] {
  const samples = new Map<string, number[]>()
  const conversations = readPublished(file).map(({ id, agent, model, steps }) => {
    const recording = recordingOf(
      steps.flatMap((step: Json) => stepsOf(step, model)),
      tokens,
    )
    samples.set(model, [...(samples.get(model) ?? []), ...scaleSamples(recording)])
    return { id, agent, model, recording }
  })
  return conversations.map(({ model, ...rest }) => ({ ...rest, scale: scaleOf(model, samples.get(model)!) }))
}
