import { join } from 'node:path'
import { confirm, ERROR, RULE, recallCommandIn, type Scene } from './scene.js'

const COMPACT_AT = 50_000

function config(url: string): string {
  return `model = "m"
model_provider = "scripted"
model_auto_compact_token_limit = ${COMPACT_AT}
analytics.enabled = false
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "KEY" }
`
}

export async function checkCodex({ model, modules, node, write, inProject, run, winnow }: Scene): Promise<void> {
  const codex = (...args: string[]): Promise<string> =>
    run([node, join(modules, '@openai/codex/bin/codex.js'), ...args], { KEY: 'dummy' })
  write('.codex/config.toml', config(model.url))
  write('.codex/rules/default.rules', 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n')
  console.log(`  ${(await codex('--version')).trim()}`)
  await winnow('install', 'codex')
  await winnow('rule', RULE)

  model.steps.push(
    { command: 'sh log.sh 1500 3' },
    ({ results }) => ({ command: `${recallCommandIn(results[0])} --lines 1-200` }),
    { command: 'touch denied' },
    { command: 'mkdir allowed' },
    { command: 'true', tokens: 2 * COMPACT_AT },
  )
  // The last option stands for the user's own step of trusting the hooks.
  await codex('exec', '--skip-git-repo-check', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', 'go')
  const [failed = '', recalled = '', denied] = model.requests[4]!.results
  confirm('rules are given at the start', model.requests[0]!.body.includes(RULE))
  confirm(
    'a failure is condensed, with the error that Codex cut',
    failed.includes(ERROR) && failed.length < 3000,
    failed,
  )
  confirm('its exit code is kept', failed.startsWith('Process exited with code 3\n'), failed)
  const lines = recalled.split('Output:\n')[1]?.trim().split('\n')
  confirm('the last line recalls it inside the sandbox', lines?.length === 200, recalled)
  const stats = await winnow('stats', '--json')
  confirm('that recall is counted', JSON.parse(stats).features.condense.recalls === 1, stats)
  confirm('a forbidden command stays forbidden', !inProject('denied') && inProject('allowed'), denied)
  const { body, results } = model.requests.at(-1)!
  confirm('rules are back after compaction in mid-turn', results.length === 0 && body.includes(RULE), body)
}
