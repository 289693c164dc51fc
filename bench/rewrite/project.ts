import { execFileSync } from 'node:child_process'
import { appendFileSync, cpSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ROOT } from '../../scripts/paths.js'

export type State = 'clean' | 'three edits' | 'forty edits' | 'merging'

const PERSON = { NAME: 'Bench', EMAIL: 'bench@example.invalid' }

export const ENV = {
  PATH: process.env.PATH,
  LANG: 'C.UTF-8',
  GIT_CONFIG_GLOBAL: '/dev/null',
  ...Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(PERSON).map(([key, value]) => [`GIT_${role}_${key}`, value]),
    ),
  ),
}

/** A new repository that holds a copy of this project's source, in the given state. */
export function makeProject(state: State): string {
  const cwd = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd, env: ENV, stdio: 'pipe' })
  for (const name of ['src', 'package.json']) cpSync(join(ROOT, name), join(cwd, name), { recursive: true })
  const sources = readdirSync(join(cwd, 'src'), { recursive: true, encoding: 'utf8' }).filter((f) => f.endsWith('.ts'))
  const edit = (count: number): void => {
    for (const file of sources.slice(0, count)) appendFileSync(join(cwd, 'src', file), '// edited\n')
  }
  git('init', '-b', 'main')
  git('add', '.')
  git('commit', '-m', 'Add the source')
  for (let step = 1; step <= 5; step++) {
    edit(step)
    git('commit', '-am', `Edit ${step} files`)
  }
  if (state === 'merging') {
    git('switch', '-c', 'topic')
    edit(2)
    git('commit', '-am', 'Edit on a branch')
    git('switch', 'main')
    git('merge', '--no-ff', '--no-commit', 'topic')
  } else if (state !== 'clean') {
    edit(state === 'three edits' ? 3 : 40)
    writeFileSync(join(cwd, 'notes.md'), 'new\n')
    git('add', join('src', sources[0]!))
  }
  return cwd
}
