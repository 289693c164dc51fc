// What a call shows, as far as its arguments tell: which file, from which line, and whether its lines are numbered.
import { type Pipeline, pipelinesOf, type Stage } from '../../condense/purpose/pipelines.js'
import { filesReadBy } from '../../condense/purpose/programs.js'
import { fileOf, isFileReader } from '../calls.js'
import type { Call } from '../types.js'

/** A longer path is named by its last two parts, and a longer command by its start. */
const MAX_NAME_CHARS = 48
const SEARCHER = /^(?:[ef]?grep|rg|ag|ack|git grep)$/
/** A tab after a number may be such a file's own first column. */
const TABLE_FILE = /\.(?:tsv|tab|dat)$/i

export interface Subject {
  /** How a pointer names the result, as in "the last read of src/a.ts". */
  label: string
  /** The file, if the result is one stretch of one file. */
  file?: string | undefined
  /** The number of its first line, if that is known. */
  firstLine?: number | undefined
  /** Where the result may have line numbers in front of its lines. */
  numbers?: 'throughout' | 'in places' | undefined
  /** Whether it may hold a file's text, which an edit will quote and so must not change. */
  quotable: boolean
  /** Whether it may hold search hits. */
  searches: boolean
}

export function shortPath(path: string): string {
  return path.length <= MAX_NAME_CHARS ? path : (/[^\\/]+[\\/][^\\/]+$/.exec(path)?.[0] ?? path)
}

export function shortCommand(command: string): string {
  const line = command.replace(/^cd \S+ && /, '').replace(/\s+/g, ' ')
  return `\`${line.length <= MAX_NAME_CHARS ? line : `${line.slice(0, MAX_NAME_CHARS).toWellFormed()}…`}\``
}

/** For one stage of a pipeline that passes on an unbroken stretch: its files, and how many lines it skips. */
function stageOf([program = '', ...args]: Stage): { files: string[]; skipped: number } | undefined {
  const operands = args.filter((arg) => !/^(?:-|\d+$)/.test(arg))
  if (program === 'head' || (/^(?:cat|nl)$/.test(program) && args.every((arg) => /^(?:[^-]|-n$|-ba$)/.test(arg)))) {
    return { files: operands, skipped: 0 }
  }
  if (program === 'git' && args[0] === 'show' && args.length === 2 && args[1]!.includes(':')) {
    return { files: [args[1]!], skipped: 0 }
  }
  const from = program === 'sed' && args[0] === '-n' ? /^(\d+),(?:\+?\d+|\$)p$/.exec(args[1] ?? '')?.[1] : undefined
  return from ? { files: args.slice(2), skipped: Number(from) - 1 } : undefined
}

/** The file and first line of a command such as `cat FILE` or `nl -ba FILE | sed -n 20,80p`. */
function stretchOf(pipeline: Pipeline): Pick<Subject, 'file' | 'firstLine'> {
  const [first, ...rest] = pipeline.map(stageOf)
  const file = first?.files.length === 1 ? first.files[0]! : undefined
  if (!first || !file || /[*?$]/.test(file) || !rest.every((stage) => stage?.files.length === 0)) return {}
  return { file, firstLine: rest.reduce((line, stage) => line + stage!.skipped, 1 + first.skipped) }
}

function commandSubject(command: string): Subject {
  const pipelines = pipelinesOf(command).filter(([first]) => first?.[0] !== 'cd')
  const { file, firstLine } = pipelines.length === 1 ? stretchOf(pipelines[0]!) : {}
  const stages = pipelines.flat()
  const isNumbering = ([program, ...args]: Stage): boolean =>
    program === 'nl' || (program === 'cat' && args.includes('-n'))
  // What `jq` prints of a file is often the file's own text.
  const namesJson = (stage: Stage): boolean => stage.slice(1).some((arg) => /^[^:]*\w\.json$/.test(arg))
  return {
    label: file ? `read of ${shortPath(file)}` : `output of ${shortCommand(command)}`,
    file,
    firstLine,
    numbers: stages.some(isNumbering) ? 'in places' : undefined,
    quotable: file !== undefined || stages.some((stage) => filesReadBy(stage).length > 0 || namesJson(stage)),
    searches: stages.some(([program = '', verb]) => SEARCHER.test(program === 'git' ? `git ${verb}` : program)),
  }
}

/** `bareReads` says that the host's reads have no line numbers. */
export function subjectOf(call: Call, bareReads = false): Subject {
  const { kind, tool = kind, command } = call
  if (kind === 'shell') return commandSubject(command ?? '')
  const file = fileOf(call)
  if (kind === 'read') {
    const { offset, view_range } = Object(call.args)
    const isBare = bareReads || call.firstLine !== undefined || TABLE_FILE.test(file ?? '')
    return {
      label: file ? `read of ${shortPath(file)}` : `${tool} result`,
      file,
      firstLine: call.firstLine ?? Math.max(1, Math.trunc(Number(offset ?? view_range?.[0])) || 1),
      numbers: isBare ? undefined : 'throughout',
      quotable: true,
      searches: false,
    }
  }
  return {
    label: kind === 'edit' && file ? `${tool} result for ${shortPath(file)}` : `${tool} result`,
    numbers: kind === 'edit' ? 'in places' : undefined,
    quotable: kind === 'edit' || isFileReader(tool),
    searches: kind === 'search' || /grep|search/i.test(tool),
  }
}
