import { chmodSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { confirm, confirmCondensed, confirmLedger, confirmUninstall, recallCommandIn, savedTokens } from './facts.js'
import type { Reply, Step } from './model.js'
import { type Command, codeLine, LOG_SERVER, type Played, RULE, type Scene } from './scene.js'

const SETTINGS = '.claude/settings.json'

const bash = (command: string, more = {}): Reply => ({ tool: 'Bash', args: { command, ...more } })

type Claude = (steps: Step[], args?: string[], env?: NodeJS.ProcessEnv) => Promise<Played>

/** Commands whose effects and results must be the same with Winnow and without. */
const SHELL_STEPS = [
  bash('mkdir -p sub && cd sub && echo moved'),
  bash('pwd; cd ..'),
  bash('set -ex; echo "it\'s" >&2; false'),
  bash('echo dying; kill $$'),
  bash('trap "echo own trap" EXIT; sh log.sh 100 4'),
  bash('exec sh log.sh 100 5'),
  bash('(sleep 0.3; echo alive > job) & false'),
  bash('until [ -s job ]; do sleep 0.1; done; cat job; rm job'),
]

async function checkResults(scene: Scene, claude: Claude): Promise<void> {
  const { winnow, inProject, home, read } = scene
  const steps = [
    bash('sh log.sh 600 0'),
    bash('sh log.sh 9000 0'),
    bash('sh log.sh 9001 3'),
    { tool: 'mcp__logs__fetch_log', args: { path: join(home, 'service.log') } },
    bash('touch denied'),
    ...SHELL_STEPS,
  ]
  const stock = await claude(steps)
  await winnow('install', 'claude')
  await winnow('rule', RULE)
  scene.write('prefix.log', '')
  const played = await claude(steps)
  const [inline, saved, failed = '', mcp] = played.results
  confirm('rules are given at the start', played.requests[0]!.body.includes(RULE))
  confirmCondensed('output', inline)
  confirmCondensed('output that went to a file', saved)
  confirmCondensed('a failed command', failed)
  confirm('its exit code is kept', failed.startsWith('Exit code 3\n'), failed)
  confirmCondensed('an MCP result', mcp)
  confirm('a denied command stays denied', !inProject('denied'))
  const [now, before] = [played, stock].map(({ results }) => results.slice(4).join('\n'))
  confirm('folder, signals, traps and jobs are as without Winnow', now === before, `${now}\n\n${before}`)
  confirm("the user's own prefix still runs each command", read('prefix.log').includes('sh log.sh 9001 3'))
  await confirmLedger(await savedTokens(scene), stock, played)
}

async function checkRecall(claude: Claude): Promise<void> {
  const steps: Step[] = [
    bash('sh log.sh 600 3'),
    ({ results }) => bash(recallCommandIn(results[0])),
    bash('sleep 0.5; sh log.sh 700 3', { run_in_background: true }),
    ({ results }) => bash(`sleep 1.5; grep -c id= ${/written to: (\S+)\./.exec(results[2]!)![1]}`),
  ]
  const allowed = ['--setting-sources', 'user', '--allowedTools', 'Bash(winnow recall:*)']
  const env = { SHELL: '/usr/bin/zsh' }
  const { results } = await claude(steps, allowed, env)
  confirmCondensed('in zsh, a failed command', results[0])
  confirm('the last line recalls it under the documented rule', results[1]?.split('\n').length === 600, results[1])
  confirm("a background job's file is left whole", results[3]?.startsWith('699'), results[3])
}

async function checkContext({ project, winnow, read }: Scene, claude: Claude): Promise<void> {
  const file_path = join(project, 'code.ts')
  const readCode = (range = {}): Reply => ({ tool: 'Read', args: { file_path, ...range } })
  const isWhole = (result = ''): boolean => [1, 60, 200].every((n) => result.includes(`${n}\t${codeLine(n)}`))
  const agent = { description: 'Read', prompt: 'go', subagent_type: 'general-purpose', run_in_background: false }
  const grep = { tool: 'Grep', args: { pattern: 'limit1', output_mode: 'content' } }
  const { results, requests } = await claude(
    [
      readCode({ limit: 120 }),
      { tool: 'Agent', args: agent },
      readCode(),
      { text: 'done' },
      readCode(),
      { tool: 'Edit', args: { file_path, old_string: codeLine(50), new_string: '// gone' } },
      grep,
    ],
    ['--allowedTools', 'Grep', 'Edit', '--session-id', SESSION],
  )
  const [, , again = '', , hits = ''] = results
  confirm('a subagent gets the rules', requests[2]!.body.includes(RULE))
  confirm('it is shown whole what only its parent has read', isWhole(requests[3]!.results[0]), requests[3]!.results[0])
  const isTrimmed = !again.includes(codeLine(60)) && again.includes(`200\t${codeLine(200)}`)
  confirm('a second read leaves out what the first showed, and keeps true numbers', isTrimmed, again)
  confirm('the model is told where those lines are', /\[winnow\] lines 1-\d+/.test(requests.at(-1)!.body))
  confirm('a line that was left out can be edited', read('project/code.ts').includes('// gone'))
  confirm('hits are grouped under their file', hits.split('code.ts').length === 2 && hits.includes(codeLine(199)), hits)

  await claude([], ['--resume', SESSION, '--', '/compact'])
  // Without the rule in the store, only what the hook added after the compaction can bring it back.
  await winnow('rule', 'remove', '1')
  const after = await claude([readCode()], ['--resume', SESSION])
  confirm('rules are back after compaction', after.results.length === 1 && after.body.includes(RULE), after.body)
  confirm('and a read is whole again', isWhole(after.results[0]), after.results[0])
}

const SESSION = '11111111-2222-4333-8444-555555555555'

export function claudeCommand({ model, modules, home }: Scene): Command {
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    ENABLE_TOOL_SEARCH: 'false',
    SHELL: '/bin/bash',
    WINNOW_HOME: join(home, '.local/state/winnow'),
  }
  return { words: [join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`)], env }
}

export async function checkClaude(scene: Scene): Promise<void> {
  const { node, home, copy, write, read, run, play } = scene
  const prefix = join(home, 'prefix')
  const { words, env: base } = claudeCommand(scene)
  const claude: Claude = (steps, args = [], env = {}) =>
    play(steps, () => run([...words, '-p', ...(args.includes('--') ? args : ['go', ...args])], { ...base, ...env }))
  console.log(`  ${(await run([...words, '--version'], base)).trim()}`)
  write('prefix', `#!/bin/sh\nprintf '%s\\n' "$1" >> ${home}/prefix.log\nexec "$SHELL" -c "$1"\n`)
  chmodSync(prefix, 0o755)
  write('mcp.json', { mcpServers: { logs: { command: node, args: [LOG_SERVER] } } })
  const permissions = { allow: ['Bash(sh log.sh:*)', 'Bash(sleep:*)', 'Bash(grep:*)'], deny: ['Bash(touch:*)'] }
  write(SETTINGS, { permissions: { ...permissions, additionalDirectories: [home] } })
  const before = read(SETTINGS)

  const open = ['--mcp-config', join(home, 'mcp.json'), '--allowedTools', 'Bash', 'mcp__logs']
  await checkResults(scene, (steps) => claude(steps, open, { CLAUDE_CODE_SHELL_PREFIX: prefix }))
  await checkRecall(claude)
  await checkContext(scene, claude)

  const vanish = (): Reply => {
    renameSync(copy, `${copy}.gone`)
    return bash('sh log.sh 200 3')
  }
  const { results } = await claude([vanish, bash('sh log.sh 200 0')])
  renameSync(`${copy}.gone`, copy)
  const lengths = results.map((result) => result.split('\n').length)
  confirm('commands run as before once Winnow has gone', String(lengths) === '201,200', results[0])
  await confirmUninstall(scene, 'claude', SETTINGS, before)
}
