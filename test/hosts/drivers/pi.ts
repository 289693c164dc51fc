// The real Pi, with the packed tarball as an extension.
import { join } from 'node:path'
import { tempDir } from '../../support/files.js'
import { piHome, unpackWinnow } from '../../support/pi.js'
import { steered } from './common.js'

export const maxBytes = 50 * 1024
export const failure = /\n\nCommand exited with code 3$/
export const exceptions = {}

/** Print mode has no `/compact`. */
const COMPACT = `export default (pi) => pi.registerCommand('squeeze', {
  handler: (_, ctx) => new Promise((onComplete, onError) => ctx.compact({ onComplete, onError })),
})`
const SETTINGS = { compaction: { enabled: false, keepRecentTokens: 1 } }
let installed

export async function start({ cwd, home, stock, noRecall, rule, compacts, resume }) {
  installed ??= await Promise.all([piHome({}, SETTINGS, cwd), unpackWinnow()])
  const [pi, winnow] = installed
  const args = [
    ...(stock ? [] : ['-e', winnow]),
    ...(compacts ? ['-e', join(tempDir({ 'compact.js': COMPACT }), 'compact.js')] : []),
    ...(noRecall ? ['--tools', 'bash,read'] : []),
    ...(resume ? ['--continue'] : []),
    ...(rule ? [`/rule ${rule}`] : []),
    ...(compacts ? ['go', '/squeeze', 'go on'] : ['go']),
  ]
  const agent = await steered((steps) => pi.play(args, steps, { WINNOW_HOME: home }))
  return { ...agent, run: (command) => agent.call('bash', { command }), read: (path) => agent.call('read', { path }) }
}
