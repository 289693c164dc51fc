// Runs the real Claude Code, Codex, OpenCode and Gemini CLI on a scripted model, each set up by `winnow install`.
// Usage: npx tsx scripts/check-clients.ts [claude|codex|opencode|gemini]...
// Linux only, and not part of CI: the clients take about 1 GB. They run in a network namespace that has only loopback.
import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { ensureFixture, toolchain } from '../test/harness/fixtures.js'
import { bundle } from './bundle.js'
import { checkClaude } from './clients/claude.js'
import { checkCodex } from './clients/codex.js'
import { checkGemini, checkOpenCode } from './clients/mcp.js'
import { type Scene, withScene } from './clients/scene.js'

const CHECKS: Record<string, (scene: Scene) => Promise<void>> = {
  claude: checkClaude,
  codex: checkCodex,
  opencode: checkOpenCode,
  gemini: checkGemini,
}
const INSIDE = '--inside-namespace'

/** Installs while there is a network, then starts this script again without one. */
async function isolate(names: string[]): Promise<number> {
  await Promise.all([ensureFixture('clients'), toolchain(), bundle()])
  const again = [process.execPath, ...process.execArgv, process.argv[1]!, INSIDE, ...names]
  const namespaces = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-root-user']
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"'
  const { status, error } = spawnSync('unshare', [...namespaces, 'sh', '-c', script, 'sh', ...again], {
    stdio: 'inherit',
  })
  if (error) console.error(`This check needs Linux with unshare and ip: ${error.message}`)
  return status ?? 1
}

async function check(names: string[]): Promise<number> {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) throw new Error('There is still a network.')
  let failures = 0
  for (const name of names) {
    console.log(`\n${name}`)
    await withScene(name, CHECKS[name]!).catch((error) => {
      failures++
      console.error(`  FAILED: ${error.message}`)
    })
  }
  return failures === 0 ? 0 : 1
}

const args = process.argv.slice(2)
const given = args.filter((arg) => arg !== INSIDE)
const names = given.length > 0 ? given : Object.keys(CHECKS)
if (names.some((name) => !Object.hasOwn(CHECKS, name))) {
  console.error(`Usage: npx tsx scripts/check-clients.ts [${Object.keys(CHECKS).join('|')}]...`)
  process.exitCode = 2
} else process.exitCode = await (args.includes(INSIDE) ? check(names) : isolate(names))
