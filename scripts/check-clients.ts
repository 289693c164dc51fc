// Runs the real clients on a scripted model, each set up by `winnow install`, and reads what the model received.
// Usage: npx tsx scripts/check-clients.ts [--install-only] [claude|codex|opencode|copilot|gemini]...
// With `-audit` after its name, a client other than Copilot CLI checks `winnow audit` and `winnow trim`.
// Linux only. The clients take over 1 GB. They run in a network namespace that has only loopback.
import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { ensureFixture, toolchain } from '../test/harness/fixtures.js'
import { bundle } from './bundle.js'
import { auditClaude, auditCodex, auditGemini, auditOpenCode } from './clients/audit.js'
import { checkClaude } from './clients/claude.js'
import { checkCodex } from './clients/codex.js'
import { checkCopilot } from './clients/copilot.js'
import { checkGemini } from './clients/gemini.js'
import { checkOpenCode } from './clients/opencode.js'
import { fixtureOf, type Scene, withScene } from './clients/scene.js'

const CHECKS: Record<string, (scene: Scene) => Promise<void>> = {
  claude: checkClaude,
  codex: checkCodex,
  opencode: checkOpenCode,
  copilot: checkCopilot,
  gemini: checkGemini,
  'claude-audit': auditClaude,
  'codex-audit': auditCodex,
  'opencode-audit': auditOpenCode,
  'gemini-audit': auditGemini,
}
const INSIDE = '--inside-namespace'
const INSTALL_ONLY = '--install-only'

async function install(names: string[]): Promise<number> {
  await Promise.all([...new Set(names.map(fixtureOf)), 'tokenizers'].map(ensureFixture))
  return 0
}

/** Installs while there is a network, then starts this script again without one. */
async function isolate(names: string[]): Promise<number> {
  await Promise.all([install(names), toolchain(), bundle()])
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
  for (const name of names) {
    console.log(`\n${name}`)
    const started = performance.now()
    await withScene(name, CHECKS[name]!).catch((error) => {
      process.exitCode = 1
      console.error(`  FAILED: ${error.message}`)
    })
    console.log(`  ${Math.round((performance.now() - started) / 1000)} s`)
  }
  return Number(process.exitCode ?? 0)
}

const args = process.argv.slice(2)
const given = args.filter((arg) => arg !== INSIDE && arg !== INSTALL_ONLY)
const names = given.length > 0 ? given : Object.keys(CHECKS)
if (names.some((name) => !Object.hasOwn(CHECKS, name))) {
  console.error(`Usage: npx tsx scripts/check-clients.ts [${INSTALL_ONLY}] [${Object.keys(CHECKS).join('|')}]...`)
  process.exitCode = 2
} else process.exitCode = await (args.includes(INSIDE) ? check : args.includes(INSTALL_ONLY) ? install : isolate)(names)
