// The real DSH, with the packed tarball in it.
import { plugin } from '../../support/defer.js'
import { bash, play, testDsh } from '../../support/dsh.js'
import { steered } from './common.js'

export const maxBytes = 50_000
export const failure = /\n\[exit code: 3\]/
export const exceptions = {}

const DENY = plugin(`ctx.on('agent/created', ({ agent }) => void agent.ctx.tools.restrict({ deny: ['recall'] }))`)
let installed

export async function start({ cwd, home, stock, noRecall, rule, compacts, resume }) {
  installed ??= await testDsh({ cwd })
  const agent = await steered((steps) =>
    play(installed, {
      steps,
      turns: [...(rule ? [`/rule ${rule}`] : []), 'go', ...(compacts ? ['/compact', 'go on'] : [])],
      resume: resume?.sessionId,
      env: { WINNOW_HOME: home },
      patch: stock ? [{ id: 'winnow', disabled: true }] : [],
      plugins: noRecall ? { deny: DENY } : {},
    }),
  )
  return {
    ...agent,
    run: (command) => agent.call('bash', bash(command).args),
    read: (file_path) => agent.call('read', { file_path }),
  }
}
