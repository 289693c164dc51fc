import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { gunzipSync } from 'node:zlib'
import { ROOT } from '../../scripts/paths.js'

export interface Case {
  name: string
  command?: string
  exitCode?: number
  family: string
  output: string
  /** Strings that a reader needs. Model-labelled. */
  mustKeep: string[]
  /** The first and last line of each stretch that explains the failure. Model-labelled. */
  failureLines?: [number, number][]
}

export const CORPORA = ['', '-unseen-1', '-unseen-2', '-unseen-3', '-unseen-4'].map((batch) =>
  join(ROOT, `test/data/outputs${batch}`),
)

export const FAILING_LOGS = ['', '-2'].map((batch) => join(ROOT, `test/data/failing-logs${batch}`))

function readOutput(file: string): string {
  return (existsSync(file) ? readFileSync(file) : gunzipSync(readFileSync(`${file}.gz`))).toString()
}

/** Reads a folder of `NAME/case.json` and `NAME/output.txt`, which may be gzipped. */
export function readCorpus(folder: string): Case[] {
  return readdirSync(folder)
    .filter((name) => existsSync(join(folder, name, 'case.json')))
    .map((name) => ({
      name,
      ...JSON.parse(readFileSync(join(folder, name, 'case.json'), 'utf8')),
      output: readOutput(join(folder, name, 'output.txt')),
    }))
}

export const withoutMarkers = (text: string): string =>
  text.replace(/^\[winnow\] (?:cut lines|shortened lines|full output).*$/gm, '')

/** A number counts only as a whole number, and never from a gap marker, whose line numbers might match by luck. */
export function lostFacts(text: string, mustKeep: string[]): string[] {
  const shown = withoutMarkers(text)
  return mustKeep.filter((fact) =>
    /^\d+$/.test(fact) ? !new RegExp(`(?<!\\d)${fact}(?!\\d)`).test(shown) : !shown.includes(fact),
  )
}

/** The labelled lines of a case that are not blank, without a CI service's prefix colours or redrawn text. */
export function labelledLines({ output, failureLines = [] }: Case): string[] {
  const lines = output.split('\n')
  return failureLines
    .flatMap(([first, last]) => lines.slice(first - 1, last))
    .map((line) => stripVTControlCharacters(line.replace(/^.*?\.\d{7}Z /, '').replaceAll('^[', '\x1b')).trim())
    .map((line) => line.slice(line.lastIndexOf('\r') + 1).trim())
    .filter(Boolean)
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2
}
