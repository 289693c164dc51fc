import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { plugin } from '../../support/defer.js'
import { bash, PROFILES, play, testDsh } from '../../support/dsh.js'
import { writeTree } from '../../support/files.js'
import { recallId, serviceLog } from '../../support/logs.js'
import { rtkScript, standIns } from '../../support/stand-ins.js'

const ADVICE = '(use "git add'
const RAN = '[winnow] ran: git -c advice.statusHints=false status\n'

async function repository(options = {}) {
  const dsh = await testDsh(options)
  writeTree(dsh.cwd, { 'new.txt': 'new\n' })
  execFileSync('git', ['init', '-q'], { cwd: dsh.cwd })
  return dsh
}

/** They lie in the workspace, because bubblewrap hides the rest of the folder for temporary files. */
function withPrograms(dsh, scripts) {
  cpSync(standIns(scripts), join(dsh.cwd, '.bin'), { recursive: true })
  return { PATH: `${join(dsh.cwd, '.bin')}${delimiter}${dsh.env.PATH}` }
}

describe.each(PROFILES)('rewriting in %s', (profile) => {
  it('comes after policy, which sees only the original, and never touches a call that needs approval', async () => {
    const dsh = await repository({ profile })
    const policy = plugin(`
      ctx.on('tools/pre-execute', async ({ arguments: { command } }, next) => {
        if (command.includes('advice') || command === 'git status denied') return { kind: 'deny', reason: 'not allowed' }
        return command === 'git status .' ? { kind: 'ask', reason: command } : next()
      }, { prepend: true })`)
    const escalated = { sandbox_permissions: 'danger-full-access', justification: 'A test.' }
    const { results, approvals, stderr } = await play(dsh, {
      plugins: { policy },
      approval: 'allowed-once',
      steps: [
        bash('git status'),
        bash('git status denied'),
        bash('git status .'),
        { tool: 'bash', args: { ...bash('git status').args, ...escalated } },
        bash('git status | cat'),
        bash('git status > out; cat out'),
        bash('WINNOW_DISABLE=rewrite git status'),
        bash('touch x && git status'),
      ],
    })
    const [rewritten, denied, ...untouched] = results
    expect(rewritten.startsWith(RAN)).toBe(true)
    expect(rewritten).toContain('new.txt')
    expect(rewritten).not.toContain(ADVICE)
    expect(denied).toBe('Error: not allowed')
    for (const text of untouched) expect([text.includes('[winnow]'), text.includes(ADVICE)]).toEqual([false, true])
    expect(approvals).toHaveLength(2)
    expect(stderr).not.toContain('winnow:')
  })
})

it("falls back to the original, with the original's exit code", async () => {
  const dsh = await repository()
  const git = 'if [ "$1" = -c ]; then echo "unknown option: -c" >&2; exit 129; fi; echo plain; exit "${2:-0}"'
  const { results } = await play(dsh, {
    env: withPrograms(dsh, { git }),
    steps: ['git status', 'git status 2', 'git status; echo end'].map(bash),
  })
  expect(results).toEqual([
    '[winnow] fell back: git status\nplain\n',
    '[winnow] fell back: git status 2\nplain\n[exit code: 2]',
    '[winnow] fell back: git status; echo end\nplain\nend\n',
  ])
})

it("guards rtk's proposals, never repeats a side effect, and lets rtk compress", async () => {
  const dsh = await repository({ settings: { features: { rtk: true } } })
  const log = serviceLog(25_000)
  writeTree(dsh.cwd, { 'app.log': log })
  const rtk = rtkScript({
    rewrite:
      'case "$2" in "git log") echo "rtk git log --no-merges";; make) echo "rtk make";; *) exit 1;; esac; exit 3',
    hook: `cat >/dev/null; echo '{"hookSpecificOutput":{"updatedToolOutput":{"stdout":"squeezed","stderr":""}}}'`,
  })
  const { results } = await play(dsh, {
    env: withPrograms(dsh, { rtk, make: 'echo once >> made; echo broken >&2; exit 2' }),
    steps: ['make', 'git log', 'cat app.log'].map(bash),
  })
  expect(results[0]).toBe('[winnow] ran: rtk make\nvia rtk\n[stderr]\nbroken\n[exit code: 2]')
  expect(readFileSync(join(dsh.cwd, 'made'), 'utf8')).toBe('once\n')
  expect(results[1]).not.toContain('rtk')
  expect(results[2]).toMatch(/^squeezed\n\[winnow\] shortened lines 1-\d+ \(rtk\)\n/)
  expect(readFileSync(join(dsh.winnowHome, 'recall/v1/originals', recallId(results[2])), 'utf8')).toBe(log)
})
