// A recorded conversation, prepared for replay: what each request carried, and which earlier strings it went on to use.
// Nothing here depends on Winnow, so one recording serves any number of replays.
import { argumentText, usualScale } from '../kinds.js'
import type { Request, Result, Step } from '../transcript.js'
import { rangesRead, readsFile, stringsIn, stringsUsed, wordsOf } from './facts.js'

export type CountTokens = (text: string) => number

/** A string is a fact if one of this many requests after its first appearance uses it. */
const FACT_REQUESTS = 3

/** A piece of the context. */
export interface Item {
  text: string
  /** In tokens, with the host's frame. */
  size: number
  /** How many requests came before it. */
  at: number
  result?: Result
  turn?: Turn
}

export interface Use {
  text: string
  /** The latest item that held it. */
  holder: Item
  /** Set if it is a fact: the result in which it first appeared. */
  source?: Item | undefined
}

/** Hits in a search's result that the agent then read a range around. */
export interface Visit {
  source: Item
  file: string
  lines: number[]
}

/** A request, and what it did. */
export interface Turn {
  request: Request
  calls: Result[]
  said: string
  uses: Use[]
  visits: Visit[]
}

/** The items between two compactions. */
export type Segment = Item[]

function segmentsOf(steps: Iterable<Step>, tokens: CountTokens): Segment[] {
  const segments: Segment[] = [[]]
  let turn: Turn | undefined
  for (const step of steps) {
    const items = segments.at(-1)!
    const add = (text: string, more?: Partial<Item>): number => items.push({ text, size: 0, at: 0, ...more })
    if (step.type === 'compaction') {
      segments.push([])
      turn = undefined
    } else if (step.type === 'request') {
      turn = { request: step, calls: [], said: '', uses: [], visits: [] }
      add('', { turn })
    } else if (step.type === 'result') {
      turn?.calls.push(step)
      add(argumentText(step.args))
      add(step.text, { result: step })
    } else if (step.type === 'message') {
      const last = items.at(-1)
      if (!last?.turn || (step.role !== 'assistant' && step.role !== 'thinking')) add(step.text)
      else {
        last.text += `\n${step.text}`
        if (step.role === 'assistant') last.turn.said += `\n${step.text}`
      }
    }
  }
  for (const items of segments) {
    let at = 0
    for (const item of items) {
      item.size = tokens(item.text) + tokens(item.result?.frame ?? '')
      item.at = item.turn ? at++ : at
    }
  }
  return segments
}

function visitsOf({ calls }: Turn, recent: Item[]): Visit[] {
  const ranges = calls.filter(readsFile).flatMap(rangesRead)
  return ranges
    .filter(({ from }) => from > 1)
    .flatMap(({ file, from, to }) =>
      recent.flatMap((source) => {
        const numbers = source.text.split(`${file}:`).map((rest) => Number.parseInt(rest, 10))
        const lines = numbers.slice(1).filter((line) => line >= from && line <= to)
        return lines.length > 0 ? [{ source, file, lines }] : []
      }),
    )
}

function traceUses(items: Segment): void {
  const turns = items.flatMap(({ turn }) => (turn ? [turn] : []))
  const acts = new Map(turns.map((turn) => [turn, new Set(turn.calls.flatMap(stringsUsed))]))
  const mentions = new Map(turns.map((turn) => [turn, wordsOf(turn.said)]))
  /** Only strings that some request uses are followed. `first` is cleared once it has counted as a fact. */
  const places = new Map<string, { first?: Item | undefined; last?: Item }>()
  for (const strings of [...acts.values(), ...mentions.values()]) for (const text of strings) places.set(text, {})
  let searches: Item[] = []

  for (const item of items) {
    const { turn, at } = item
    if (turn) {
      for (const text of acts.get(turn)!) {
        const place = places.get(text)!
        const source = place.first?.result && at - place.first.at < FACT_REQUESTS ? place.first : undefined
        if (source) place.first = undefined
        if (place.last) turn.uses.push({ text, holder: place.last, source })
      }
      for (const text of mentions.get(turn)!) {
        const holder = places.get(text)!.last
        if (holder) turn.uses.push({ text, holder })
      }
      searches = searches.filter((other) => at - other.at < FACT_REQUESTS)
      turn.visits = visitsOf(turn, searches)
    }
    if (item.result && !readsFile(item.result)) searches.push(item)
    for (const text of stringsIn(item.text)) {
      const place = places.get(text)
      if (!place) continue
      if (!place.last) place.first = item
      place.last = item
    }
  }
}

export function recordingOf(steps: Iterable<Step>, tokens: CountTokens): Segment[] {
  const segments = segmentsOf(steps, tokens)
  for (const items of segments) traceUses(items)
  return segments
}

/** A model's tokens for each counted token, from the requests that grew by little but a large result. */
export function scaleSamples(segments: Segment[]): number[] {
  const samples: number[] = []
  for (const items of segments) {
    let [last, grown, results] = [0, 0, 0]
    for (const { turn, result, size } of items) {
      if (turn) {
        const input = turn.request.usage?.input ?? 0
        if (last && input > last && results > 2000 && results > 0.9 * grown) samples.push((input - last) / grown)
        ;[last, grown, results] = [input, 0, 0]
      }
      grown += size
      if (result) results += size
    }
  }
  return samples
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0

export function scaleOf(model: string, samples: number[]): number {
  return samples.length >= 3 ? median(samples) : usualScale(model)
}
