import { join } from 'node:path'
import {
  confirm,
  confirmCondensed,
  confirmGrouped,
  confirmLedger,
  confirmUninstall,
  recallCommandIn,
  SEARCH,
  statsOf,
} from './facts.js'
import type { Reply, Step } from './model.js'
import { LOG_SERVER, type Played, RULE, type Scene } from './scene.js'

const HOOKS = '.copilot/hooks/winnow.json'

const bash = (command: string): Reply => ({ tool: 'bash', args: { command, description: 'Run' } })

export async function checkCopilot(scene: Scene): Promise<void> {
  const { model, modules, node, home, write, inProject, run, winnow, play } = scene
  // With a provider of one's own there is no login, and no default model.
  const env = {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'claude-sonnet-4.5',
  }
  const program = join(modules, `@github/copilot-linux-${process.arch}/copilot`)
  const options = ['--allow-all-tools', '--allow-all-paths', '--deny-tool', 'shell(touch)', '-p', 'go']
  const copilot = (steps: Step[]): Promise<Played> => play(steps, () => run([program, ...options], env))
  const before = '{ "version": 1, "hooks": {} }\n'
  write(HOOKS, before)
  write('.copilot/mcp-config.json', { mcpServers: { logs: { command: node, args: [LOG_SERVER], tools: ['*'] } } })
  console.log(`  ${(await run([program, '--version'], env)).split('\n')[0]}`)

  const steps = [
    bash('sh log.sh 400 3'),
    bash('sh log.sh 9000 0'),
    { tool: 'logs-fetch_log', args: { path: join(home, 'service.log') } },
    bash('touch denied'),
  ]
  const stock = await copilot(steps)
  await winnow('install', 'copilot')
  await winnow('rule', RULE)
  const played = await copilot(steps)
  const [failed = '', saved, mcp] = played.results
  confirm('rules are given at the start', played.requests[0]!.body.includes(RULE))
  confirmCondensed('a failed command', failed)
  confirm('its exit code is kept', failed.endsWith('exit code 3>'), failed)
  confirmCondensed('output that went to a file', saved)
  confirmCondensed('an MCP result', mcp)
  confirm('a denied command stays denied', !inProject('denied'))
  await confirmLedger((await statsOf(scene)).savedTokens, stock, played)

  const { results } = await copilot([
    bash('sh log.sh 400 0'),
    ({ results }) => bash(recallCommandIn(results[0])),
    bash(SEARCH),
  ])
  confirm('the last line recalls it', results[1]?.match(/id=/g)?.length === 399, results[1])
  confirmGrouped(results[2])
  await confirmUninstall(scene, 'copilot', HOOKS, before)
}
