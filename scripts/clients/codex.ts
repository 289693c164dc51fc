import { join } from 'node:path'
import { confirm, confirmCondensed, confirmLedger, confirmUninstall, recallCommandIn, savedTokens } from './facts.js'
import type { Reply, Step } from './model.js'
import { type Command, codeLine, type Played, RULE, type Scene } from './scene.js'

const CONFIG = '.codex/config.toml'
const COMPACT_AT = 100_000

const shell = (cmd: string): Reply => ({ tool: 'exec_command', args: { cmd } })
const script = (cmd: string): Reply => ({
  tool: 'exec',
  args: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)`,
})

/** It names no model, so that Codex uses its default one. */
export function codexConfig(url: string): string {
  return `model_provider = "scripted"
model_auto_compact_token_limit = ${COMPACT_AT}
analytics.enabled = false
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "KEY" }
`
}

export function codexCommand({ node, modules }: Scene): Command {
  return { words: [node, join(modules, '@openai/codex/bin/codex.js')], env: { KEY: 'dummy' } }
}

export async function checkCodex(scene: Scene): Promise<void> {
  const { model, write, read, inProject, run, winnow, play } = scene
  const { words: program, env: key } = codexCommand(scene)
  // The last option stands for the user's own step of trusting the hooks.
  const exec = ['exec', '--skip-git-repo-check', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', 'go']
  const codex = (steps: Step[], env = {}): Promise<Played> =>
    play(steps, () => run([...program, ...exec], { ...key, ...env }))
  const modeNow = async (): Promise<string> => (await winnow('doctor').catch(String)).replace(/\s+/g, ' ')
  write(CONFIG, codexConfig(model.url))
  write('.codex/rules/default.rules', 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n')
  console.log(`  ${(await run([...program, '--version'])).trim()}`)

  confirm('install offers the direct shell', (await winnow('install', 'codex')).includes('--direct-shell'))
  const scripted = await codex([script('sh log.sh 600 3')])
  console.log(`  ${JSON.parse(scripted.body).model}`)
  confirm("a script's command is left whole", scripted.results[0]?.includes('id=400 '), scripted.results[0])
  confirm('and nothing is counted', JSON.parse(await winnow('stats', '--json')).calls === 0)
  confirm('doctor says so', (await modeNow()).includes('runs commands from a script'))

  const before = read(CONFIG)
  await winnow('install', 'codex', '--direct-shell')
  await winnow('rule', RULE)
  const steps = [shell('sh log.sh 1500 3'), shell('head -n 120 code.ts'), shell('cat code.ts'), shell('touch denied')]
  const stock = await codex(steps, { WINNOW_DISABLE: 'all' })
  const played = await codex(steps)
  const [failed = '', , again = ''] = played.results
  confirm('rules are given at the start', played.requests[0]!.body.includes(RULE))
  confirmCondensed('a failure that Codex cut', failed)
  confirm('its exit code is kept', failed.startsWith('Process exited with code 3\n'), failed)
  confirm('lines are not shown twice', !again.includes(codeLine(60)) && again.includes(codeLine(200)), again)
  confirm('a forbidden command stays forbidden', !inProject('denied'))
  await confirmLedger(await savedTokens(scene), stock, played)

  const { requests, results, body } = await codex([
    shell('sh log.sh 1500 3'),
    ({ results }) => shell(`${recallCommandIn(results[0])} --lines 1-200`),
    shell('head -n 120 code.ts'),
    { ...shell('true'), tokens: 2 * COMPACT_AT },
    shell('cat code.ts'),
  ])
  const recalled = requests[2]!.results[1]!
  confirm(
    'the last line recalls it in the sandbox',
    recalled.split('Output:\n')[1]?.split('\n').length === 201,
    recalled,
  )
  confirm('that recall is counted', JSON.parse(await winnow('stats', '--json')).recalls === 1)
  confirm('rules are back after compaction in mid-turn', results.length === 1 && body.includes(RULE), results.length)
  confirm('and a file is whole again', results[0]?.includes(codeLine(60)), results[0])
  await confirmUninstall(scene, 'codex', CONFIG, before)
}
