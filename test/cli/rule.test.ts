import { execFileSync } from 'node:child_process'
import { appendFileSync, readdirSync, realpathSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { changeProjectRules, projectRulesText } from '../../src/memory/project-rules.js'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'

function setUp() {
  const [home, project] = [tempDir(), tempDir({ '.git/HEAD': '', 'src/a.ts': '' })]
  const rule = (...args: string[]) =>
    winnow(['rule', ...args], { cwd: join(project, 'src'), env: { WINNOW_HOME: home } })
  const texts = async () => JSON.parse((await rule('list', '--json')).stdout).rules.map(({ text }) => text)
  return { home, project, rule, texts, journal: () => join(home, 'rules', readdirSync(join(home, 'rules'))[0]) }
}

it('keeps rules for the whole repository, outside it', async () => {
  const { home, project, rule, texts } = setUp()
  await rule('remove', 'unused', 'imports')
  await rule('--', 'never', 'use', '--force')
  await rule('--', 'list')
  expect((await rule('remove unused imports')).stdout).toBe('Already pinned as rule 1.\n')
  expect((await rule('remove', '3')).stdout).toBe('Removed: list\n')
  expect(await texts()).toEqual(['remove unused imports', 'never use --force'])
  expect(readdirSync(project)).toEqual(['.git', 'src'])

  const link = join(tempDir(), 'link')
  symlinkSync(project, link, 'junction')
  expect(projectRulesText(home, join(link, 'src'))).toMatch(/^<pinned_rules>\n.*\n1\. \[user\] remove unused imports\n/)
  expect(projectRulesText(home, tempDir())).toBeUndefined()
})

it.each(['repo', 'bare.git'])('shares rules between the worktrees of %s', async (main) => {
  const [home, top] = [tempDir(), realpathSync(tempDir())]
  const git = (...args) => execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd: top })
  git('init', '-q', 'repo')
  git('-C', 'repo', 'commit', '-q', '--allow-empty', '-m', 'a')
  git('clone', '-q', '--bare', 'repo', 'bare.git')
  for (const name of ['one', 'two']) git('-C', main, 'worktree', 'add', '-q', `../${name}`)
  // Where an earlier release kept a rule that was pinned in a worktree.
  changeProjectRules(home, join(top, 'two'), { add: 'local' })
  const rule = (folder, ...args) => winnow(['rule', ...args], { cwd: join(top, folder), env: { WINNOW_HOME: home } })
  await rule('one', 'shared')
  expect(projectRulesText(home, join(top, 'two'))).toContain('1. [user] shared\n2. [user] local')
  expect(projectRulesText(home, join(top, main))).toContain('shared')
  await rule('two', 'remove', '1')
  expect(projectRulesText(home, join(top, 'one'))).toBeUndefined()
})

it.each([
  [['remove', '1'], 'There is no rule 1'],
  [[''], 'The rule is empty'],
  [['never', 'use', '--force'], 'winnow rule -- never use --force'],
  [['a', '--project', 'nowhere'], 'nowhere is not a folder'],
])('refuses %j', async (args, message) => {
  expect(await setUp().rule(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) })
})

it('loses nothing to concurrent or killed writers', async () => {
  const { rule, texts, journal } = setUp()
  await rule('old')
  appendFileSync(journal(), '\n{"v":1,"add":"to')
  const added = ['a', 'b', 'c', 'd', 'e', 'f']
  await Promise.all([rule('remove', '1'), rule('a'), ...added.map((text) => rule(text))])
  expect((await texts()).sort()).toEqual(added)
})

it('does not guess at a newer format', async () => {
  const { rule, journal } = setUp()
  await rule('old')
  appendFileSync(journal(), '\n{"v":2}')
  expect((await rule('new')).stderr).toContain('written by a newer Winnow')
})
