// Runs the manual's code and commands in a scratch project, with a scratch home.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { describe, expect, it } from 'vitest'
import { ROOT } from '../../scripts/paths.js'
import { splitLines } from '../../src/condense/sieve.js'
import { ensureFixture, toolchain } from '../harness/fixtures.js'
import { run, runOk } from '../harness/process.js'
import { packedTarball } from '../harness/tarball.js'
import { WINNOW_BIN } from '../support/cli.js'
import { times } from '../support/condense.js'
import { blocksIn, PAGES } from '../support/docs.js'
import { tempDir, writeTree } from '../support/files.js'
import { standIns } from '../support/stand-ins.js'
import { claudeLines, jsonl } from '../support/transcripts.js'

const LOG = `${times(500, (n) => `built part ${n}`)}error: no rule for part 500\n`
const SOURCE = "// TODO: drop '--force'\nfunction clickHandler() {}\n"
const PROGRAMS = standIns({
  winnow: `exec "${process.execPath}" "${WINNOW_BIN}" "$@"`,
  // `test/cli/install-dsh.test.ts` has the real DSH, `test/search/workspaces` a real sshd, and
  // `scripts/check-clients.ts` the real Claude Code.
  dsh: 'exit 0',
  claude: 'echo 2.1.358',
  ssh: 'case " $* " in *" -O "*|*" -G "*) exit 0;; esac; for last; do :; done; cd; exec sh -c "$last"',
})

function newProject() {
  const { call, reply } = claudeLines('a', { timestamp: new Date().toISOString() })
  const HOME = tempDir({
    'app/Makefile': 'all test:\n\t@cat build.log\n',
    'app/build.log': LOG,
    'app/src/click.ts': SOURCE,
    '.dsh/sessions/.keep': '',
    '.claude/projects/app/a.jsonl': jsonl(
      call('m1', [0, 0, 9000, 10], 'Bash', { command: 'make' }, LOG),
      reply('m2', [0, 9000, 2500, 10]),
    ),
  })
  const cwd = join(HOME, 'app')
  const path = [PROGRAMS, dirname(rgPath), dirname(process.execPath), process.env.PATH]
  const env = { HOME, PATH: path.join(delimiter) }
  execFileSync('git', ['init', '-q'], { cwd, env })
  return { cwd, env }
}

const linesOf = (code) => code.split('\n').flatMap((line) => line.replace(/ +# .*/, '') || [])

describe('commands', () => {
  const blocks = blocksIn('sh', 'text')
  const isWinnow = (line) => line.startsWith('winnow ')
  const hasCommands = ({ language, code }) => language === 'sh' && linesOf(code).some(isWinnow)
  // The Chinese README has the same commands as the English one, which `references.test.ts` checks.
  const pages = PAGES.filter((page) => page !== 'README.zh.md' && blocks.some((b) => b.page === page && hasCommands(b)))

  it.each(pages)('of %s succeed in order, and print what it shows', async (page) => {
    const project = newProject()
    const own = blocks.filter((block) => block.page === page)
    for (const [at, block] of own.entries()) {
      if (!hasCommands(block)) continue
      let printed = ''
      for (const line of linesOf(block.code).filter(isWinnow)) {
        const command = line.replace('/srv/app', project.cwd)
        const { exitCode, stdout, stderr } = await run('bash', ['-o', 'pipefail', '-c', command], project)
        expect([exitCode, stdout === ''], `${line}\n${stdout}${stderr}`).toEqual([0, line.startsWith('winnow mcp')])
        if (line.startsWith('winnow audit')) expect(stdout).toMatch(/^1 conversation and 2 requests.*Would save/s)
        if (line.includes('--html')) expect(existsSync(join(project.cwd, line.split(' ').at(-1)))).toBe(true)
        else expect(stderr, line).toBe('')
        printed = stdout
      }
      const next = own[at + 1]
      if (next?.language === 'text' && next.line === block.endLine + 2) expect(printed).toBe(next.code)
    }
  })

  describe('that set Winnow up', () => {
    const lines = blocksIn('sh')
      .filter(({ page }) => /README|getting-started/.test(page))
      .flatMap(({ code }) => linesOf(code).filter((line) => !isWinnow(line)))
    const install = lines.find((line) => line.startsWith('npm pack'))

    it('are steps of CI, but for the global install', () => {
      const steps = new Set(lines.filter((line) => line !== install).flatMap((line) => line.split(' && ')))
      expect([...steps].sort()).toEqual(['npm ci', 'npm start', 'npm test'])
      expect(linesOf(readFileSync(join(ROOT, '.ci/run'), 'utf8'))).toEqual(expect.arrayContaining([...steps]))
    })

    it('install a command that works', async () => {
      // A built copy stands in for the clone, where `npm pack` would rebuild `dist` under the other tests.
      const [cwd, prefix] = [tempDir(), tempDir()]
      await runOk('tar', ['-xzf', await packedTarball(), '--strip-components=1'], { cwd })
      await runOk('npm', ['pkg', 'delete', 'scripts'], { cwd })
      const env = { ...process.env, npm_config_prefix: prefix, npm_config_prefer_offline: '1', npm_config_audit: '0' }
      await runOk('bash', ['-c', install], { cwd, env })
      const found = await runOk(join(prefix, 'bin/winnow'), ['grep', 'click\\w+', 'src'], newProject())
      expect(found).toContain('function clickHandler')
    })
  })
})

describe('programs', () => {
  /** What the agent loop takes from the text around it: a shell tool, and a model that runs it and then recalls. */
  const AGENT = `
const bash = { name: 'bash', description: 'Runs a command', inputSchema: { type: 'object' },
  execute: () => ({ text: ${JSON.stringify(LOG)}, exitCode: 2 }) }
function model({ messages, tools }) {
  const { role, content } = messages.at(-1)
  console.log(role === 'user' ? tools.map(({ name }) => name).join() : content)
  const id = /recall (\\w{16})/.exec(content)?.[1]
  const calls = messages.length === 1 ? [{ id: 'a', name: 'bash', args: { command: 'make' } }]
    : messages.length === 3 ? [{ id: 'b', name: 'recall', args: { id, lines: '251' } }] : []
  return { role: 'assistant', calls }
}
`
  const PRINTS = {
    'createWinnow(': /^bash,grep,find,ls,recall,.*cut lines.*no rule for part 500.*built part 250/s,
    'condense(': /cut lines.*no rule for part 500.*recall \w{16}/s,
    'createSearchTools(': /src\/click\.ts:1: \/\/ TODO/,
    'createToolIndex(': /name: 'create_issue'/,
    'workspace.grep(': /path: 'src\/click\.ts',\s+lineNumber: 1/,
  }

  it.each(blocksIn('js'))('at $name run', async ({ code }) => {
    const project = newProject()
    const modules = join(project.cwd, 'node_modules')
    writeTree(project.cwd, { 'main.mjs': (code.includes('createWinnow(') ? AGENT : '') + code })
    mkdirSync(modules)
    symlinkSync(ROOT, join(modules, 'agent-winnow'))
    const virtual = code.includes("'just-bash'")
    if (virtual)
      symlinkSync(join(await ensureFixture('sandboxes'), 'node_modules/just-bash'), join(modules, 'just-bash'))
    const printed = await runOk(virtual ? (await toolchain()).node : process.execPath, ['main.mjs'], project)
    expect(printed).toMatch(Object.entries(PRINTS).find(([sign]) => code.includes(sign))?.[1] ?? /^$/)
  })
})

describe("the architecture page's", () => {
  /** Loads the block that names `path` as if it lay there, after the type checker has passed it. */
  async function load(path) {
    const { code } = blocksIn('ts').find((block) => block.code.startsWith(`// ${path}\n`))
    const compilerOptions = { typeRoots: [join(ROOT, 'node_modules/@types')] }
    const cwd = tempDir({
      'example.mts': code.replace(/(?<=from ')\.[^']+/g, (relative) => join(ROOT, dirname(path), relative)),
      'tsconfig.json': JSON.stringify({ extends: join(ROOT, 'tsconfig.json'), compilerOptions, include: ['*.mts'] }),
    })
    await runOk(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd })
    return import(join(cwd, 'example.mts'))
  }

  it('recogniser decides its own lines and no others', async () => {
    const { recogniseHeartbeats } = await load('src/condense/recognisers/heartbeat.ts')
    const { lines } = splitLines(`${times(5, (n) => `db: Still creating... [${n}0s elapsed]`)}db: Created\n`)
    recogniseHeartbeats(lines, { command: '' })
    expect(lines.map(({ fate }) => fate).join(' ')).toBe('cut cut cut cut keep open')
  })

  it('host condenses and recalls', async () => {
    const { mount } = await load('src/hosts/example/mount.ts')
    const host = {}
    mount({ addTool: (name, _, tool) => (host[name] = tool), onResult: (replace) => (host.replace = replace) })
    const text = await host.replace({ kind: 'shell', command: 'make', exitCode: 2, output: LOG }, 'c')
    expect(text).not.toContain('part 250')
    const [id] = /(?<=recall )\w+/.exec(text)
    expect(await host.recall({ id, lines: '251' }, 'c')).toContain('built part 250')
  })
})
