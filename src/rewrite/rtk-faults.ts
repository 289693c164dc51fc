// What `rtk PROGRAM` does besides filtering the program's output. Its proposals keep every word, so the guard cannot
// see this in them. Each entry was seen in rtk 0.43 or read in its source.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

type Fault = (args: string[]) => string | false

const COUNT = /^(?:-\d+|-n|--max-count(?:=.*)?)$/
const RUBY_TOOL: Fault = () => 'runs it through bundle exec wherever there is a Gemfile'

const FAULTS = new Map<string, Fault>([
  ['find', () => 'has a find of its own, which skips hidden and ignored files and refuses most tests'],
  ['diff', (args) => !args.includes('-u') && 'has a diff of its own, which prints both files, even equal ones'],
  ['ls', (args) => args.some((arg) => /^-[a-zA-Z]*R|^--recursive$/.test(arg)) && "drops the folders' names"],
  [
    'git',
    (args) =>
      (args.includes('log') && !args.some((arg) => COUNT.test(arg)) && 'drops merges and older commits unmarked') ||
      (args.includes('--exit-code') && 'prints nothing when there is a difference'),
  ],
  ['rake', RUBY_TOOL],
  ['rspec', RUBY_TOOL],
  ['rubocop', RUBY_TOOL],
])

/** Where one of these is missing, rtk tries npx, uv or `python -m`, and may then report a success. */
const SOUGHT_ELSEWHERE = new Set('jest mypy next pip playwright prettier prisma pytest tsc vitest'.split(' '))

/** Why `rtk program args` would not give the answer that `program args` gives, if it would not. */
export function rtkFault(program: string, args: string[], path: string | undefined): string | undefined {
  if (SOUGHT_ELSEWHERE.has(program) && path?.split(delimiter).every((folder) => !existsSync(join(folder, program)))) {
    return `${program} is not on PATH, and rtk would run something else in its place`
  }
  const fault = FAULTS.get(program)?.(args)
  return fault ? `for this command rtk ${fault}` : undefined
}
