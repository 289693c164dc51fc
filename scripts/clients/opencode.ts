import { renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { confirm, confirmCondensed, confirmLedger, confirmUninstall, savedTokens } from './facts.js'
import type { ModelRequest, Reply, Step } from './model.js'
import { type Command, codeLine, LOG_SERVER, type Played, RULE, type Scene } from './scene.js'

const CONFIG = '.config/opencode/opencode.jsonc'
const CONTEXT_TOKENS = 200_000

const bash = (command: string): Reply => ({ tool: 'bash', args: { command, description: 'Run' } })
/** OpenCode's ripgrep lists files in any order, and leaves each line's break on it. */
const lineSet = (text = ''): string => text.split('\n').filter(Boolean).sort().join('\n')

function searchSchemas({ body }: ModelRequest): string {
  const { tools } = JSON.parse(body) as { tools: { function: { name: string } }[] }
  return JSON.stringify(tools.filter((tool) => ['grep', 'glob'].includes(tool.function.name)))
}

export function openCodeCommand({ modules }: Scene): Command {
  const env = { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' }
  const program = join(modules, `opencode-linux-${process.arch}/bin/opencode`)
  return { words: [program], env }
}

export function scriptedProvider(url: string): object {
  const models = { 'big-pickle': { limit: { context: CONTEXT_TOKENS, output: 1000 } } }
  const options = { baseURL: `${url}/v1`, apiKey: 'dummy' }
  return {
    model: 'scripted/big-pickle',
    provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models } },
  }
}

export async function checkOpenCode(scene: Scene): Promise<void> {
  const { model, node, home, project, copy, write, inProject, run, winnow, play } = scene
  const { words, env } = openCodeCommand(scene)
  const opencode = (steps: Step[], more = {}): Promise<Played> =>
    play(steps, () => run([...words, 'run', 'go'], { ...env, ...more }))
  const settings = {
    $schema: 'https://opencode.ai/config.json',
    ...scriptedProvider(model.url),
    permission: { bash: { 'touch *': 'deny' }, grep: { secret: 'deny' }, external_directory: 'deny' },
    mcp: { logs: { type: 'local', command: [node, LOG_SERVER] } },
    compaction: { tail_turns: 0 },
  }
  const before = `// Mine\n${JSON.stringify(settings, null, 2)}`
  write(CONFIG, before)
  write('project/.hidden/more.ts', `${codeLine(17)}\n`)
  console.log(`  ${(await run([...words, '--version'], env)).trim()}`)

  const filePath = join(project, 'code.ts')
  const readCode = (range = {}): Reply => ({ tool: 'read', args: { filePath, ...range } })
  const steps = [
    bash('sh log.sh 600 3'),
    bash('sh log.sh 3000 0'),
    { tool: 'logs_fetch_log', args: { path: join(home, 'service.log') } },
    readCode({ limit: 120 }),
    readCode(),
    { tool: 'grep', args: { pattern: 'limit17\\b', include: '*.ts' } },
    { tool: 'glob', args: { pattern: '*.{ts,sh}' } },
    { tool: 'grep', args: { pattern: 'secret' } },
    { tool: 'grep', args: { pattern: 'ERROR', path: home } },
    bash('touch denied'),
  ]
  const stock = await opencode(steps, { PATH: `${dirname(rgPath)}:/usr/bin:/bin` })
  await winnow('install', 'opencode')
  await winnow('rule', RULE)
  // With no ripgrep on PATH and no network, only Winnow can answer a search.
  const played = await opencode(steps, { OPENCODE_DISABLE_LSP_DOWNLOAD: '1' })
  const [failed, long, mcp, first = '', again = ''] = played.results
  confirm('rules are given at the start', played.requests[0]!.body.includes(RULE))
  confirmCondensed('a failed command', failed)
  confirmCondensed('output that went to a file', long)
  confirmCondensed('an MCP result', mcp)
  confirm('a read has fewer numbers', first.includes(codeLine(57)) && !first.includes('57: '), first)
  confirm('lines are not shown twice', !again.includes(codeLine(60)) && again.includes(codeLine(200)), again)
  confirm('grep and glob keep their schemas', searchSchemas(played) === searchSchemas(stock), searchSchemas(played))
  const [now, expected] = [played, stock].map(({ results }) => results.slice(5).map(lineSet).join('\n\n'))
  confirm('and their answers and refusals', now === expected, `${now}\n\n${expected}`)
  confirm('a denied command stays denied', !inProject('denied'))
  await confirmLedger(await savedTokens(scene), stock, played)

  const { requests, results, body } = await opencode([
    bash('sh log.sh 600 0'),
    ({ results }) => ({ tool: 'recall', args: { id: /recall (\w+)/.exec(results[0]!)![1] } }),
    bash('echo fresh > .hidden/more.ts'),
    { tool: 'grep', args: { pattern: '^fresh' } },
    { tool: 'grep', args: { pattern: 'computeLimit' } },
    { tool: 'task', args: { description: 'Look', prompt: 'go', subagent_type: 'explore' } },
    bash('sh log.sh 300 0'),
    { text: 'done' },
    readCode({ limit: 120 }),
    { ...bash('true'), tokens: CONTEXT_TOKENS },
    readCode(),
  ])
  const [, recalled = '', , fresh = '', many = ''] = requests[5]!.results
  confirm('recall gives the original', recalled.trimEnd().split('\n').length === 600, recalled)
  confirm('a search sees the write before it', fresh.includes('Line 1: fresh'), fresh)
  confirm('more hits than a page give a map, with their count', /^200 matches/.test(many), many.slice(0, 300))
  const subagent = requests[7]!
  confirm('a subagent gets the rules', subagent.body.includes(RULE))
  confirm('and without recall, whole output', subagent.results[0]?.includes('id=200 '), subagent.results[0])
  confirm('rules are there after compaction', results.length === 1 && body.includes(RULE), results.length)
  confirm('and a read is whole again', results[0]?.includes(codeLine(60)), results[0])

  renameSync(copy, `${copy}.gone`)
  const without = await opencode([bash('sh log.sh 200 0')])
  renameSync(`${copy}.gone`, copy)
  confirm('it works as before once Winnow has gone', without.results[0]?.includes('id=150 '), without.results[0])
  await confirmUninstall(scene, 'opencode', CONFIG, before)
}
