import { join } from 'node:path'
import { confirm, ERROR, RULE, recallCommandIn, type Scene } from './scene.js'

const SETTINGS = '.claude/settings.json'

export async function checkClaude({ model, modules, write, read, inProject, run, winnow }: Scene): Promise<void> {
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
  }
  const program = join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`)
  const claude = (...args: string[]): Promise<string> => run([program, ...args], env)
  console.log(`  ${(await claude('--version')).trim()}`)
  write(SETTINGS, { permissions: { allow: ['Bash'], deny: ['Bash(touch:*)'] } })
  const before = read(SETTINGS)
  await winnow('install', 'claude')
  await winnow('rule', RULE)

  model.steps.push(
    { command: 'sh log.sh 600 0' },
    ({ results }) => ({ command: recallCommandIn(results[0]) }),
    { command: 'sh log.sh 9000 0' },
    { command: 'sh log.sh 9000 3' },
    ({ results }) => ({ command: recallCommandIn(results[0]).replace(/recall \w+$/, 'run -- sh log.sh 9000 3') }),
    { command: 'touch denied' },
    { command: 'mkdir allowed' },
  )
  await claude('-p', 'go')
  const [inline = '', recalled = '', saved = '', failed = '', viaRun = '', denied] = model.requests.at(-1)!.results
  confirm('rules are given at the start', model.requests[0]!.body.includes(RULE))
  confirm('output is condensed, with its error', inline.includes(ERROR) && inline.length < 3000, inline)
  confirm('the last line recalls all of it', recalled.trim().split('\n').length === 600, recalled)
  confirm('output that went to a file is condensed from that file', saved.includes(ERROR), saved)
  confirm('no hook can shorten a failed command', !failed.includes('[winnow]') && !failed.includes(ERROR), failed)
  confirm('winnow run can', viaRun.includes(ERROR) && viaRun.includes('Exit code 3'), viaRun)
  confirm('a denied command stays denied', !inProject('denied') && inProject('allowed'), denied)

  await claude('-p', '-c', '/compact')
  // Without the rule in the store, only what the hook added after the compaction can bring it back.
  await winnow('rule', 'remove', '1')
  await claude('-p', '-c', 'go on')
  const { body, results } = model.requests.at(-1)!
  confirm('rules are back after compaction', results.length === 0 && body.includes(RULE), body)

  await winnow('uninstall', 'claude')
  confirm('uninstall restores the settings', read(SETTINGS) === before, read(SETTINGS))
}
