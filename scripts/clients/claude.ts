import { chmodSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import {
  confirm,
  confirmCondensed,
  confirmGrouped,
  confirmLedger,
  confirmPointer,
  confirmUninstall,
  confirmWhole,
  recallCommandIn,
  statsOf,
} from './facts.js'
import type { Reply, Step } from './model.js'
import { CODE, type Command, codeLine, LOG_SERVER, type Played, RULE, type Running, type Scene } from './scene.js'

const SETTINGS = '.claude/settings.json'
const SESSION = '11111111-2222-4333-8444-555555555555'
const SUMMARY = '<summary>A summary.</summary>'

const bash = (command: string, more = {}): Reply => ({ tool: 'Bash', args: { command, ...more } })

/** `args` may end in `--` and the prompts to send, one after the other. */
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
  const git = ['git', '-c', 'user.name=A', '-c', 'user.email=a@example.com']
  for (const step of ['init', 'commit --allow-empty -m Start', 'worktree add ../sibling']) {
    await scene.run([...git, ...step.split(' ')])
  }
  const stock = await claude(steps)
  await winnow('install', 'claude')
  await scene.run(['env', '-C', '../sibling', scene.node, join(scene.copy, 'dist/winnow.js'), 'rule', RULE])
  scene.write('prefix.log', '')
  const played = await claude(steps)
  const [inline, saved, failed = '', mcp] = played.results
  confirm("a sibling worktree's rules are given at the start", played.requests[0]!.body.includes(RULE))
  confirmCondensed('output', inline)
  confirmCondensed('output that went to a file', saved)
  confirmCondensed('a failed command', failed)
  confirm('its exit code is kept', failed.startsWith('Exit code 3\n'), failed)
  confirmCondensed('an MCP result', mcp)
  confirm('a denied command stays denied', !inProject('denied'))
  const [now, before] = [played, stock].map(({ results }) => results.slice(4).join('\n'))
  confirm('folder, signals, traps and jobs are as without Winnow', now === before, `${now}\n\n${before}`)
  confirm("the user's own prefix still runs each command", read('prefix.log').includes('sh log.sh 9001 3'))
  await confirmLedger((await statsOf(scene)).savedTokens, stock, played)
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

const readOf = ({ project }: Scene, range = {}) => ({
  tool: 'Read',
  args: { file_path: join(project, 'code.ts'), ...range },
})

async function checkReads(scene: Scene, claude: Claude): Promise<void> {
  const { read, write } = scene
  const agent = { description: 'Read', prompt: 'go', subagent_type: 'general-purpose', run_in_background: false }
  const grep = { tool: 'Grep', args: { pattern: 'limit1', output_mode: 'content' } }
  const glob = { tool: 'Glob', args: { pattern: '**/*.json' } }
  for (let n = 0; n < 40; n++) write(`project/packages/billing/fixtures/invoice-${n}.json`, '')
  const { results, requests } = await claude(
    [
      { ...readOf(scene, { limit: 70 }), along: [readOf(scene, { offset: 71, limit: 50 })] },
      { tool: 'Agent', args: agent },
      readOf(scene),
      readOf(scene),
      bash('sh log.sh 600 3'),
      { text: 'done' },
      readOf(scene),
      readOf(scene),
      { tool: 'Edit', args: { ...readOf(scene).args, old_string: codeLine(50), new_string: '// gone' } },
      grep,
      glob,
    ],
    ['--allowedTools', 'Grep', 'Glob', 'Edit'],
  )
  confirm('a subagent gets the rules', requests[2]!.body.includes(RULE))
  confirmWhole('in a subagent, after its parent has read', requests[3]!)
  confirmPointer('in a subagent, after it has read', requests[4]!)
  const [, same = '', failed] = requests[5]!.results
  confirm('a read of known lines only keeps one, under its true number', same === `1\t${codeLine(1)}`, same)
  confirmCondensed('in a subagent, a failed command', failed)
  confirmPointer('after two reads made together', requests[7]!)
  confirm('its numbers are true', results[3]?.includes(`200\t${codeLine(200)}`), results[3])
  confirmWhole('asked again at once', requests[8]!)
  confirm('the file can be edited', read('project/code.ts').includes('// gone'))
  write('project/code.ts', CODE)
  const [hits, paths = ''] = results.slice(-2)
  confirmGrouped(hits)
  confirm("a folder's name is said once", paths.split('billing').length === 2 && paths.includes('-39.json'), paths)
}

/** Each way in which earlier results leave the context, or stay in it. */
async function checkContext(scene: Scene, claude: Claude): Promise<void> {
  const { project, read, write, winnow } = scene
  const [part, all] = [readOf(scene, { limit: 120 }), readOf(scene)]
  const resume = (steps: Step[], ...args: string[]): Promise<Played> => claude(steps, ['--resume', SESSION, ...args])
  await claude([bash('sleep 0'), part], ['--session-id', SESSION])
  const transcript = `.claude/projects/${project.replace(/\W/g, '-')}/${SESSION}.jsonl`
  const original = read(transcript)
  const rows = original
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  const beforeRead = rows.find((row) => row.toolUseResult).uuid

  confirmPointer('in a fork', await resume([all], '--fork-session'))
  confirmPointer('after a resume', await resume([all]))
  confirmWhole('after a rewind', await resume([all], '--resume-session-at', beforeRead))
  const hoursAgo = new Date(Date.now() - 2 * 3_600_000).toISOString()
  write(transcript, original.replace(/(?<="timestamp":")[^"]+/g, hoursAgo))
  confirmWhole('after a long pause', await resume([all]))
  const compacted = await resume([
    part,
    bash('sleep 0'),
    { ...bash('sleep 0'), tokens: 990_000 },
    { text: SUMMARY },
    all,
  ])
  confirmWhole('after a compaction in mid-turn', compacted)
  confirmWhole('after /clear', await claude([part, { text: 'done' }, all], ['--', 'go', '/clear', 'go']))
  await resume([], '--', '/compact')
  // Without the rule in the store, only what the hook added after the compaction can bring it back.
  await winnow('rule', 'remove', '1')
  const after = await resume([all])
  confirm('rules are back after /compact', after.results.length === 1 && after.body.includes(RULE), after.body)
  confirmWhole('after /compact', after)
}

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
  const { node, home, copy, write, read, run, start, play } = scene
  const prefix = join(home, 'prefix')
  const { words, env: base } = claudeCommand(scene)
  const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
  const claude: Claude = (steps, args = [], env = {}) => {
    const end = args.includes('--') ? args.indexOf('--') : args.length
    const prompts = end < args.length ? args.slice(end + 1) : ['go']
    const talk = async ({ send, until }: Running): Promise<void> => {
      for (const content of prompts) {
        send({ type: 'user', message: { role: 'user', content } })
        await until(/"type":"result"/)
      }
    }
    return play(steps, () => start([...words, '-p', ...streams, ...args.slice(0, end)], { ...base, ...env }, talk))
  }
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
  await checkReads(scene, claude)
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
