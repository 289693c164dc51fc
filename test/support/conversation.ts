// A conversation through the library, and the results that its tests present.
import { expect } from 'vitest'
import { createWinnow } from '../../src/index.js'
import { tempDir } from './files.js'

export const sourceLines = (count, from = 1) =>
  Array.from({ length: count }, (_, n) => `  const total${from + n} = await settle(order, ${from + n})`)

export const joined = (lines) => `${lines.join('\n')}\n`

/** A read as Claude Code shows it. */
export function numberedRead(path, lines, offset = 1) {
  const output = joined(lines.map((line, n) => `${String(offset + n).padStart(6)}\t${line}`))
  return { kind: 'read', tool: 'Read', args: { file_path: path, offset, limit: lines.length }, output }
}

export const shell = (command, output) => ({ kind: 'shell', command, exitCode: 0, output })

export async function openConversation(options = {}) {
  const home = tempDir()
  const winnow = await createWinnow({ home, onWarning: (line) => expect.soft(line).toBeUndefined(), ...options })
  const conversation = winnow.conversation('c')
  return { winnow, home, conversation, present: conversation.present }
}
