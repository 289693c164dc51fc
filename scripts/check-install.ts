// Installs the package outside the checkout as users do, from the tarball and from a git URL, and runs it.
// The git URL installs the last commit, not the working tree.
import assert from 'node:assert/strict'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { runOk } from '../test/harness/process.js'
import { ROOT } from './paths.js'

const PROGRAM = `
import { condense, createToolIndex, openWorkspace, type Match } from 'agent-winnow'
const workspace = await openWorkspace({ root: 'tree' })
const found: Match[] = (await workspace.grep({ pattern: 'ne+dle' })).matches
const [tool] = createToolIndex([{ name: 'send_mail', description: 'Send an email', inputSchema: {} }]).search('email')
const { id } = condense({ command: 'make', output: 'compiled\\n'.repeat(1000) })
console.log(found[0]?.line, tool?.name, id?.length)
`

async function check(project: string, source: string): Promise<void> {
  mkdirSync(join(project, 'tree'), { recursive: true })
  writeFileSync(join(project, 'tree', 'a.txt'), 'a needle\n')
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }')
  writeFileSync(join(project, 'main.ts'), PROGRAM)
  const options = { cwd: project, env: { ...process.env, WINNOW_HOME: join(project, 'home') } }
  const winnow = (...args: string[]): Promise<string> =>
    runOk('npm', ['exec', '--no', '--', 'winnow', ...args], options)
  await runOk('npm', ['install', '--no-audit', '--no-fund', source], options)

  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node']
  await runOk(process.execPath, [tsc, '--strict', '--module', 'nodenext', ...types, 'main.ts'], options)
  // The program never closes its workspace, so this also shows that idle workers let a process end.
  assert.equal(await runOk(process.execPath, ['main.js'], { ...options, timeoutMs: 60_000 }), 'a needle send_mail 16\n')

  assert.equal(await winnow('grep', '-n', 'needle', 'tree'), 'tree/a.txt:1:a needle\n')
  const short = await winnow('run', '--', process.execPath, '-e', 'console.log("compiled\\n".repeat(20000))')
  const id = /recall (\w{16})/.exec(short)?.[1] ?? assert.fail(`not condensed:\n${short}`)
  assert.equal(await winnow('recall', id), `${'compiled\n'.repeat(20000)}\n`)
}

const scratch = mkdtempSync(join(tmpdir(), 'winnow-install-'))
try {
  await runOk('npm', ['pack', '--pack-destination', scratch], { cwd: ROOT })
  const sources = {
    tarball: join(scratch, readdirSync(scratch)[0]!),
    git: `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`,
  }
  for (const [name, source] of Object.entries(sources)) {
    await check(join(scratch, name), source)
    console.log(`Installed from ${name} and ran.`)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
