/** Decides what is left whole: files that were read, whose bytes an edit will be matched against, and machine formats. */
import { WHOLE_MATCHES_CHARS } from './recognisers/matches.js'

const READER = /^(?:cat|bat|batcat|head|tail|nl|less|more|sed|awk|type|get-content|gc)$/i
/** Programs that pass on lines of their input. */
const FILTER = /^(?:cat|head|tail|nl|less|more|sed|awk|grep|rg|cut|tr|tee|fold|expand)$/
/** Commands that print next to nothing, so that output beside them is still all one command's. */
const QUIET = /^(?:cd|pushd|popd|echo|printf|pwd|true|test|\[|export|set|wc|for|done|fi)$/
const PREAMBLE = /^(?:\w+=.*|sudo|env|time|command|do|then|else|if|[({])$/
const MACHINE_FLAG = /^--(?:porcelain|format|pretty=t?format:|pretty=.*%|numstat)/
const RECORDS =
  /(?:\.(?:log|out|err|output|jsonl|ndjson|csv|tsv|tap|trace)(?:[.-]\d+)*|\b(?:syslog|messages|stdout|stderr))$/i
/** Names that say nothing about what is in the file. */
const PLAIN_NAME = /(?:^|[/\\])[^./\\]+(?:\.txt)?$/
const LOG_PLACE = /(?:^|[/\\_.-])(?:logs?|out|output|results?)(?:[/\\_.-]|$)/i
const LOG_LINE = /^\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|\w{3} [ \d]\d \d\d:|(?:INFO|DEBUG|WARN|ERROR)\b)/
const CODE_LINE =
  /^\s*(?:(?:import|export|def|class|function|func|fn|pub|const|let|var|return|if|elif|for|while|#include|#define) |\}$)|(?:[\w)\]'"];|\) \{)\r?$/

/** Past this, a host would cut the middle out of the text, so a guess that it is source no longer protects it. */
const GUESS_LIMIT = 48_000
const COMMAND_LIMIT = 20_000

export function mustStayExact(command: string, output: string): boolean {
  if (hasNulSeparators(output)) return true
  const pipelines = pipelinesOf(command).filter((stages) => !QUIET.test(stages[0]![0]!))
  if (output.length <= WHOLE_MATCHES_CHARS && pipelines.length > 0 && pipelines.every(searchesSource)) return true
  const exact = pipelines.filter((stages) => isMachineFormat(stages) || readsSource(stages, output))
  if (exact.length > 0 && exact.length === pipelines.length) return true
  return output.length <= GUESS_LIMIT && (exact.length > 0 || shareOfLines(output, CODE_LINE) > 0.5)
}

/** A stray NUL in a log is not a format: with `-z` and `-print0` they outnumber the line ends. */
function hasNulSeparators(output: string): boolean {
  const start = output.slice(0, 8192)
  return start.includes('\0') && start.split('\0').length > start.split('\n').length
}

/** The words of each stage of each pipeline, the program's bare name first. Rough, as befits a hint. */
function pipelinesOf(command: string): string[][][] {
  const script = command.slice(0, COMMAND_LIMIT).replace(/<<-?\s?['"]?(\w+)['"]?(.*)\n[\s\S]*?(?:\n\s*\1\b|$)/g, '$2')
  const pipelines: string[][][] = [[[]]]
  for (const [word] of script.matchAll(/(?:'[^']*'|"[^"]*"|>&|[^\s;|&'"])+|&&|\|\||[;|&\n]/g)) {
    const stages = pipelines.at(-1)!
    const words = stages.at(-1)!
    if (word === '|') stages.push([])
    else if (/^[;|&\n]/.test(word)) pipelines.push([[]])
    else if (words.length > 0) words.push(word.replace(/['"]/g, ''))
    else if (!PREAMBLE.test(word)) words.push(word.replace(/^.*[/\\(]/, ''))
  }
  return pipelines.filter((stages) => stages.every((words) => words.length > 0))
}

function isMachineFormat(stages: string[][]): boolean {
  return stages.some((words) => words.some((word) => MACHINE_FLAG.test(word)))
}

function readsSource([first, ...rest]: string[][], output: string): boolean {
  if (!rest.every(([program]) => FILTER.test(program!))) {
    return rest.at(-1)![0] === 'xargs' && rest.at(-1)!.some((word) => READER.test(word))
  }
  return filesRead(first!).some((file) => !holdsRecords(file, output))
}

/** A search of one file prints no path, so nothing but the command tells its lines from those of a log. */
function searchesSource([first, ...rest]: string[][]): boolean {
  const [program, ...args] = first!
  if (!/^(?:[ef]?grep|rg)$/.test(program!) || !rest.every(([next]) => FILTER.test(next!))) return false
  const file = args.findLast((arg) => !/^(?:-|\d>)/.test(arg)) ?? ''
  return /^[^*]+\.\w+$/.test(file) && !RECORDS.test(file) && !PLAIN_NAME.test(file)
}

function filesRead([program, ...args]: string[]): string[] {
  if (program === 'find') return args.some((arg, at) => args[at - 1] === '-exec' && READER.test(arg)) ? ['{}'] : []
  const operands = args.filter((arg) => !/^(?:-|\+?\d+$|\d>|<$)/.test(arg))
  if (program === 'git') {
    if (operands.includes('blame') || operands.includes('cat-file')) return operands.slice(-1)
    return operands.includes('show') ? operands.filter((arg) => arg.includes(':')) : []
  }
  if (!READER.test(program!) || operands.some((arg) => arg.startsWith('>'))) return []
  if (program === 'sed' && args.some((arg) => arg.startsWith('-i'))) return []
  return program === 'sed' || program === 'awk' ? operands.slice(1) : operands
}

/** A log or a data file, which nobody edits by matching its text. */
function holdsRecords(file: string, output: string): boolean {
  if (RECORDS.test(file)) return true
  return PLAIN_NAME.test(file) && (LOG_PLACE.test(file) || shareOfLines(output, LOG_LINE) > 0.5)
}

function shareOfLines(output: string, pattern: RegExp): number {
  const lines = output
    .slice(0, 6000)
    .split('\n')
    .filter((line) => /\S/.test(line))
  return lines.filter((line) => pattern.test(line)).length / lines.length
}
