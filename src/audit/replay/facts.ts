// The strings that an agent can be seen to use: distinctive words, file names, numbers, and the lines that it edits.
import { stripVTControlCharacters } from 'node:util'
import { argumentText, kindOf } from '../kinds.js'
import type { Call } from '../transcript.js'

export const GUTTER = /^ *\d+[→\t]/
const HIT = /^(?:[A-Z]:)?[^\s:]{1,300}?\.\w{1,6}([:-])\d+\1/
const FILE =
  /^[\w.-]{2,}\.(py|go|[cm]?[jt]sx?|rs|mdx?|json[lc]?|ya?ml|toml|sh|ps1|txt|rst|html|css|cfg|sql|log|lua|zsh|fish)$/
const NAME = /[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z]_[A-Za-z]|[a-z]\d|\d[a-z]|[a-z]-\w+-[a-z]/
const MIN_ANCHOR_CHARS = 20

const isNumber = (word: string): boolean => /^\d+$/.test(word)

function isDistinctive(word: string): boolean {
  return isNumber(word) ? word.length >= 3 && !word.endsWith('0') : word.length >= 6 && NAME.test(word)
}

export function wordsOf(text: string): string[] {
  const words: string[] = []
  for (const run of text.match(/\w[\w.-]+\w/g) ?? []) {
    if (run.length > 120) continue
    if (!run.includes('.')) {
      if (isDistinctive(run)) words.push(run)
    } else if (FILE.test(run)) words.push(run)
    else words.push(...run.split('.').filter(isDistinctive))
  }
  return words
}

/** Lines without their numbers and marks, if they are long enough to anchor an edit. */
function anchorsOf(lines: string[]): string[] {
  return lines
    .filter((line) => line.length >= MIN_ANCHOR_CHARS)
    .map((line) =>
      line
        .replace(GUTTER, '')
        .replace(HIT, '')
        .replace(/^\s*\d+[:-]|^[+-]/, '')
        .trim(),
    )
    .filter((line) => line.length >= MIN_ANCHOR_CHARS)
}

export const hasEscapes = (text: string): boolean => /[\x1b\x9b]/.test(text)

export function stringsIn(text: string): string[] {
  const plain = hasEscapes(text) ? stripVTControlCharacters(text) : text
  return wordsOf(plain).concat(anchorsOf(plain.split('\n')))
}

export function readsFile(call: Call): boolean {
  return kindOf(call) === 'read' || /(^|&&|[;\n])\s*(cat|nl|head|tail|sed(?! -i)) /.test(call.command ?? '')
}

function replacedLines({ tool, args }: Call): string[] {
  if (tool === 'apply_patch') {
    return String(args.input)
      .split('\n')
      .filter((line) => /^[ -]/.test(line))
  }
  const edits = [args, ...(Array.isArray(args.edits) ? args.edits : [])]
  return edits.flatMap((edit) => String(edit?.old_string ?? edit?.oldText ?? edit?.oldString ?? '').split('\n'))
}

/** The numbers in a read are a range, which is checked by `rangesRead`. */
export function stringsUsed(call: Call): string[] {
  const words = wordsOf(argumentText(call.args))
  return [...(readsFile(call) ? words.filter((word) => !isNumber(word)) : words), ...anchorsOf(replacedLines(call))]
}

export interface Range {
  /** Without its folder. */
  file: string
  from: number
  to: number
}

export function rangesRead({ args, command }: Call): Range[] {
  if (command === undefined) {
    const from = Number(args.offset) || 1
    const file = String(args.file_path ?? args.path ?? args.filePath ?? '').replace(/^.*[/\\]/s, '')
    return [{ file, from, to: from + (Number(args.limit) || 1e6) }]
  }
  return command.split(/&&|[;\n]/).flatMap((part) => {
    const range = /sed -n ['"]?(\d+),(\d+)p/.exec(part)
    const file = range && /([\w.-]+\.[A-Za-z]\w{0,5})(?=['"]?(\s|$))/.exec(part)?.[1]
    return range && file ? [{ file, from: Number(range[1]), to: Number(range[2]) }] : []
  })
}
