// An agent of one's own, on the built `createWinnow`.
import { createWinnow } from '#dist/index.js'
import { because, fileIn, recallByTool, shell } from './common.js'

export const maxBytes = 16_000
export const exceptions = {
  ...because('The caller has the exit code, and shows it as it likes.', 'exitCode'),
  ...because('The caller vouches that the model can reach recall.', 'noRecall'),
  ...because(
    "The list follows the settings at `createWinnow`. Keeping them for a resume is the caller's part.",
    'toolsAfterResume',
  ),
}

export async function start({ cwd, home, stock, rule }) {
  const winnow = await createWinnow({ home, onWarning: () => {} })
  const conversation = winnow.conversation('c')
  if (rule) conversation.rule(rule)
  let context = conversation.reminders()
  async function present(result) {
    const text = stock ? result.output : await conversation.present(result)
    context.push(text, ...conversation.reminders())
    return text
  }
  return {
    run: async (command) => present({ kind: 'shell', command, maxBytes, ...(await shell(command, cwd)) }),
    read: (path) => present({ kind: 'read', args: { path }, output: fileIn(cwd, path) }),
    recall: (result) => recallByTool(result, (args) => conversation.call('recall', args)),
    async compact() {
      await conversation.compacted()
      context = conversation.reminders()
    },
    context: () => context.join('\n'),
    tools: () => JSON.parse(JSON.stringify(winnow.conversation('c').tools)),
    end: () => winnow.close(),
  }
}
