// Runs the manual's code and commands in a scratch project, with a scratch home. Nothing here leaves the machine.
import { execFileSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { describe, expect, it } from 'vitest'
import { ROOT } from '../../scripts/paths.js'
import { splitLines } from '../../src/condense/sieve.js'
import { ensureFixture, toolchain } from '../harness/fixtures.js'
import { run, runOk } from '../harness/process.js'
import { WINNOW_BIN } from '../support/cli.js'
import { times } from '../support/condense.js'
import { blocksIn } from '../support/docs.js'
import { tempDir, writeTree } from '../support/files.js'
import { standIns } from '../support/stand-ins.js'

const LOG = `${times(500, (n) => `built part ${n}`)}error: no rule for part 500\n`
const SOURCE = "// TODO: drop '--force'\nfunction clickHandler() {}\n"
const PROGRAMS = standIns({
  winnow: `exec "${process.execPath}" "${WINNOW_BIN}" "$@"`,
  // `test/cli/install-dsh.test.ts` has the real DSH, and `test/search/workspaces` a real sshd.
  dsh: 'exit 0',
  ssh: 'case " $* " in *" -O "*) exit 0;; esac; for last; do :; done; cd; exec sh -c "$last"',
})

function newProject() {
  const HOME = tempDir({
    'app/package.json': JSON.stringify({ scripts: { test: 'cat build.log' } }),
    'app/Makefile': 'all test:\n\t@cat build.log\n',
    'app/build.log': LOG,
    'app/src/click.ts': SOURCE,
    'app/src/click.test.ts': '',
    '.npmrc': 'offline=true\nupdate-notifier=false\n',
  })
  const cwd = join(HOME, 'app')
  const env = { HOME, PATH: [PROGRAMS, dirname(rgPath), process.env.PATH].join(delimiter) }
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid']
  execFileSync('git', ['init', '-q'], { cwd, env })
  execFileSync('git', [...author, 'commit', '-q', '--allow-empty', '-m', 'Revert the start'], { cwd, env })
  return { cwd, env }
}

describe('commands', () => {
  // Lines for npm are this repository's own install, tests and benchmarks, which CI runs.
  const scripts = blocksIn('sh')
    .map(({ name, code }) => ({ name, lines: code.split('\n').filter((line) => /(?:^|\| )winnow /.test(line)) }))
    .filter(({ lines }) => lines.length > 0)

  it.each(scripts)('at $name succeed', async ({ lines }) => {
    const project = newProject()
    for (const line of lines) {
      const { exitCode, stdout, stderr } = await run('bash', ['-c', line.replace('/srv/app', project.cwd)], project)
      expect([exitCode, stderr, stdout === ''], line).toEqual([0, '', line.startsWith('winnow mcp')])
    }
  })
})

describe('programs', () => {
  const PRINTS = {
    createSearchTools: /^grep, find, ls\ntools\.mjs:1: import /,
    'const prefix': /path: 'src\/click\.ts',\s+lineNumber: 1/,
    grepStream: /src\/click\.ts/,
  }
  /** What a fragment takes from the text around it. A cloud sandbox is not called until the first query. */
  function preambleOf(code) {
    if (code.includes('(sandbox)'))
      return 'const sandbox = { process: {}, fs: {}, commands: {}, files: {}, runCommand() {} }\n'
    if (code.includes(' from ')) return ''
    return "import { openWorkspace } from 'agent-winnow'\nconst workspace = await openWorkspace({ root: '.' })\n"
  }
  const programs = blocksIn('js', 'ts').filter(({ code }) => /'agent-winnow'|^await workspace\./.test(code))

  it.each(programs)('at $name run', async ({ code }) => {
    const project = newProject()
    const modules = join(project.cwd, 'node_modules')
    writeTree(project.cwd, { 'tools.mjs': preambleOf(code) + code })
    mkdirSync(modules)
    symlinkSync(ROOT, join(modules, 'agent-winnow'))
    const virtual = code.includes("'just-bash'")
    if (virtual)
      symlinkSync(join(await ensureFixture('sandboxes'), 'node_modules/just-bash'), join(modules, 'just-bash'))
    const printed = await runOk(virtual ? (await toolchain()).node : process.execPath, ['tools.mjs'], project)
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
    mount({ addTool: (name, _, tool) => (host[name] = tool), onShellResult: (replace) => (host.replace = replace) })
    const text = await host.replace({ conversation: 'c', command: 'make', exitCode: 2, output: LOG })
    expect(text).not.toContain('part 250')
    const [id] = /(?<=recall )\w+/.exec(text)
    expect(await host.recall({ id, lines: '251' }, { conversation: 'c' })).toContain('built part 250')
  })
})
