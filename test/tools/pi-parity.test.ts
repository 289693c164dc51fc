import { delimiter, dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { beforeAll, describe, expect, it } from 'vitest'
import { createSearchTools, openWorkspace } from '../../src/index.js'
import { ensureFixture, toolchain } from '../harness/fixtures.js'
import { runOk } from '../harness/process.js'
import { tempDir, writeTree } from '../support/files.js'
import { fixtureOnDisk } from '../support/workspaces/fixture.js'
import { lacks } from '../support/workspaces/sandbox.js'

const root = fixtureOnDisk()
const wideNames = Array.from({ length: 300 }, (_, i) => [`wide/${'n'.repeat(200)}${1000 + i}`, ''])
writeTree(root, {
  'rows.txt': `${`row ${'😀'.repeat(300)}\n`.repeat(90)}rows ${'😀'.repeat(300)}`,
  ...Object.fromEntries(wideNames),
})
const bare = tempDir({
  '.gitignore': '*.log\n',
  'a.log': 'x\n',
  'b.txt': 'x\n',
  'repo/.git/HEAD': '',
  'repo/c.log': 'x\n',
})

/** Pi's order is that of a parallel walk, so lines are compared as sets unless only one order is possible. */
const ORDERED = [
  ['grep', { pattern: 'hit', path: 'context.txt', context: 1 }],
  ['grep', { pattern: '^hit', limit: 2, context: 2 }],
  ['grep', { pattern: '^hit', limit: 0 }],
  ['grep', { pattern: '^hit', limit: 4, context: 1.9 }],
  ['grep', { pattern: '--pre=./run.sh' }],
  ['grep', { pattern: 'needle', path: '@long.txt', context: 1 }],
  ['grep', { pattern: '^row ', path: 'rows.txt' }],
  ['grep', { pattern: '^rows', path: 'rows.txt' }],
  ['grep', { pattern: 'absent' }],
  ['grep', { pattern: 'x', path: 'nope' }],
  ['grep', { pattern: 'needle', path: 'link.ts' }],
  ['find', { pattern: 'absent' }],
  ['ls', {}],
  ['ls', { limit: 3 }],
  ...['odd', 'loop', 'empty', 'wide', 'nope', 'a.txt', '..', join(root, 'src')].map((path) => ['ls', { path }]),
]
const UNORDERED = [
  ['grep', { pattern: 'needle' }],
  ['grep', { pattern: 'NEEDLE', ignoreCase: true, context: 1 }],
  ['grep', { pattern: 'needle()', literal: true }],
  ...['src/*.ts', './src/**', '**/src/*.ts', '*.{txt,log}', '!*.txt', '/a.txt'].map((glob) => [
    'grep',
    { pattern: 'needle', glob },
  ]),
  ...['lib/*.ts', '!lib/*.ts', 'src/*.ts', '/app.ts'].map((glob) => ['grep', { pattern: 'needle', path: 'src', glob }]),
  ['grep', { pattern: 'needle', path: 'a' }],
  ['grep', { pattern: 'needle', path: dirname(root), glob: '*/src/*.ts' }],
  ['grep', { pattern: 'x', path: bare }],
  ...[
    '*.txt',
    '*.TXT',
    'readme*',
    '.*',
    'src',
    'src/*.ts',
    '**/src/*.ts',
    'src/**',
    './a/*',
    'src/',
    `${root}/b/*`,
  ].map((pattern) => ['find', { pattern }]),
  ...['a', 'loop', 'odd', 'nested', 'build', bare].map((path) => ['find', { pattern: '*', path }]),
  ['find', { pattern: '{e*,l*}' }],
]
const REFUSED = [
  ['grep', { pattern: 'x', glob: '[a' }],
  ['find', { pattern: '[a' }],
  ['find', { pattern: '*', path: 'nope' }],
]
const CALLS = [...ORDERED, ...UNORDERED, ...REFUSED]

/** Takes out what Winnow adds: the exact total, and the hints below the result. */
function withoutAdditions({ text, ...answer }) {
  const hint = /\n((The|All) \d+ matches lie in|Not searched:|Not listed:) .*/g
  return { ...answer, text: text?.replace(hint, '').replace(/\. \d+ \w+ in total]$/, ']') }
}

const linesOutsideGit = ({ text, ...answer }) => ({
  ...answer,
  lines: text
    .replace('back/slash', 'back\\slash') // Pi's grep prints a backslash in a name as a slash.
    .split('\n')
    .filter((line) => !/(^|\/)\.git\//.test(line))
    .sort(),
})

describe.skipIf(lacks('fd'))("Pi's own tools", () => {
  let theirs
  let tools
  const ours = new Map()
  beforeAll(async () => {
    const env = { HOME: tempDir(), PATH: `${dirname(rgPath)}${delimiter}${process.env.PATH}`, PI_OFFLINE: '1' }
    const script = join(await ensureFixture('pi'), 'own-tools.js')
    theirs = JSON.parse(await runOk((await toolchain()).node, [script, root], { env, input: JSON.stringify(CALLS) }))
    const workspace = await openWorkspace({ root, index: false, allowOutsideRoot: true })
    tools = createSearchTools(workspace)
    for (const call of CALLS) {
      const answer = tools.find(({ name }) => name === call[0]).execute(call[1])
      ours.set(call, await answer.then(withoutAdditions, ({ message }) => ({ error: message })))
    }
    await workspace.close()
  })
  const pis = (call) => theirs.answers[CALLS.indexOf(call)]
  const each = (calls) => it.each(calls.map((call) => [JSON.stringify(call), call]))

  it('declare the same names, descriptions and parameters', () => {
    expect(tools.map(({ execute: _, ...declared }) => declared)).toEqual(theirs.declared)
  })

  each(ORDERED)('give the same text and details for %s', (_, call) => {
    expect(ours.get(call)).toEqual(pis(call))
  })

  each(UNORDERED)('give the same lines, but for those of .git, for %s', (_, call) => {
    expect(linesOutsideGit(ours.get(call))).toEqual(linesOutsideGit(pis(call)))
  })

  each(REFUSED)('refuse %s too', (_, call) => {
    expect(pis(call).error).toBeDefined()
    expect(ours.get(call).error).toMatch(/^error parsing glob '\[a': unclosed character class|^Path not found: .*nope$/)
  })
})
