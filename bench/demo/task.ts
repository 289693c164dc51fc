import type { ScriptedCall } from '../../test/harness/model.js'

export const REQUEST = 'The nightly order import fails. Find out why, fix it, and run the tests.'

export const RULE = 'Never change the files in orders/: they are what customers were charged.'

export interface Act {
  title: string
  /** The call to make, given the results so far and the declared tools. Undefined skips the act. */
  call(earlier: string[], declared: string[]): ScriptedCall | undefined
  /** What the model needs from the result. */
  needs?: { label: string; pattern: RegExp }
}

const bash = (command: string, description: string) => (): ScriptedCall => ({
  tool: 'bash',
  args: { command, description },
})

export const ACTS: Act[] = [
  {
    title: 'Run the import: 1 MB of log, one error a third of the way in',
    call: bash('node tools/import.js', 'Run the import'),
    needs: { label: 'the error', pattern: /ERROR order 105000/ },
  },
  {
    title: 'Recall the lines around the error',
    call([log = '']) {
      const id = /recall ([0-9a-f]{16})/.exec(log)?.[1]
      return id === undefined ? undefined : { tool: 'recall', args: { id, lines: '4999-5003' } }
    },
  },
  {
    title: 'Count the paid orders: a grep with 200,000 matches',
    call: () => ({ tool: 'grep', args: { pattern: ',paid$', path: 'orders' } }),
    needs: { label: 'the total', pattern: /of 200000 matches/ },
  },
  {
    title: 'Run the tests: 304 of them, one failing',
    call: bash('node --test', 'Run the tests'),
    needs: { label: 'the failure', pattern: /1795 !== 1796/ },
  },
  { title: 'Read the source', call: () => ({ tool: 'read', args: { file_path: 'src/price.js' } }) },
  {
    title: 'Fix it',
    call: () => ({
      tool: 'edit',
      args: { file_path: 'src/price.js', old_string: 'Math.floor', new_string: 'Math.round' },
    }),
  },
  {
    title: 'Run the tests again',
    call: bash('node --test', 'Run the tests'),
    needs: { label: 'the totals', pattern: /pass 304/ },
  },
  {
    title: 'Look up a tool whose schema was not sent',
    call: (_earlier, declared) =>
      declared.includes('todo_write') ? undefined : { tool: 'tool_search', args: { query: 'todo_write' } },
  },
  {
    title: 'Use it',
    call: () => ({ tool: 'todo_write', args: { todos: [{ content: 'Round discounts', status: 'completed' }] } }),
  },
]
