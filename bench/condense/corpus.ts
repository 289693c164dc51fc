import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/paths.js'

export interface Case {
  name: string
  command: string
  exitCode: number
  output: string
  /** Strings that a reader needs. Model-labelled. */
  mustKeep: string[]
}

export const CORPORA = ['', '-unseen-1', '-unseen-2', '-unseen-3', '-unseen-4'].map((batch) =>
  join(ROOT, `test/data/outputs${batch}`),
)

/** Reads a folder of `NAME/case.json` and `NAME/output.txt`. */
export function readCorpus(folder: string): Case[] {
  return readdirSync(folder)
    .filter((name) => existsSync(join(folder, name, 'case.json')))
    .map((name) => ({
      name,
      ...JSON.parse(readFileSync(join(folder, name, 'case.json'), 'utf8')),
      output: readFileSync(join(folder, name, 'output.txt'), 'utf8'),
    }))
}

/** A number counts only as a whole number, and never from a gap marker, whose line numbers might match by luck. */
export function lostFacts(text: string, mustKeep: string[]): string[] {
  const shown = text.replace(/^\[winnow\] (?:cut lines|shortened lines|full output).*$/gm, '')
  return mustKeep.filter((fact) =>
    /^\d+$/.test(fact) ? !new RegExp(`(?<!\\d)${fact}(?!\\d)`).test(shown) : !shown.includes(fact),
  )
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2
}
