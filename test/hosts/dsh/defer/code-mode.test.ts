import { renderToolsSdk, renderToolsSdkPy } from '@deepseek-ai/dsh-tools'
import { expect, it } from 'vitest'
import { namesInSdk, sdkIn } from '../../../../src/hosts/dsh/defer/sdk.js'
import { call, configure, declaredIn, everythingServer, noticesIn, prefixOf, systemOf } from '../../../support/defer.js'
import { play, RELEASE, testDsh } from '../../../support/dsh.js'

const program = (code) => ({ tool: 'run_code', args: { code, description: 'Run a program' } })

it.each([
  ['headless', { env: { DSH_TOOLS_MODE: 'code' } }],
  ['web', { preset: 'code' }],
])('trims the SDK in %s, and lets a program find and call the rest', async (profile, codeMode) => {
  const dsh = await testDsh({ profile, settings: { features: { dedupe: false } } })
  const first = await play(dsh, {
    ...codeMode,
    patch: [await everythingServer()],
    steps: [
      program(`return await tools.tool_search({ query: 'get-sum job_list' })`),
      program(`return (await tools['mcp__everything__get-sum']({ a: 2, b: 3 })).content[0].text`),
      program(`return await tools['mcp__everything__get-sum']({})`),
    ],
  })
  const [found, sum, wrong] = first.results
  expect(found).toMatch(/tools\["mcp__everything__get-sum"\]\(args: \{.*a: number;.*\): Promise</s)
  expect(found).toContain('tools.job_list(args: ')
  expect(sum).toBe('The sum of 2 and 3 is 5.')
  expect(wrong).toContain('a: number;')

  const sdk = sdkIn(systemOf(first.agentRequests[0]))
  expect(declaredIn(first.agentRequests[0])).toEqual(['run_code'])
  expect(namesInSdk(sdk)).toEqual(expect.arrayContaining(['bash', 'read', 'recall', 'tool_search']))
  expect(sdk).not.toMatch(/mcp__|^ {2}(workflow|tool_call):/m)
  expect(sdk.length).toBeLessThan(15_000)

  configure(dsh, { defer: { keep: ['workflow'], hide: ['read'] } })
  const later = await play(dsh, {
    ...codeMode,
    patch: [await everythingServer('other')],
    resume: first.sessionId,
    turns: ['again', { start: 'fork' }, 'and again'],
  })
  expect(new Set([...first.agentRequests, ...later.agentRequests].map(prefixOf)).size).toBe(1)
  expect(noticesIn(later.agentRequests[1])).toEqual([expect.stringContaining('mcp__other__*: echo')])
})

// 0.2 has no such mode.
it.runIf(RELEASE === '0.1')(
  'trims the list and the SDK where both are sent, and starts afresh when the mode changes',
  async () => {
    const dsh = await testDsh()
    const both = await play(dsh, { env: { DSH_TOOLS_MODE: 'both' }, steps: [call('job_list')] })
    expect(declaredIn(both.agentRequests[0])).toEqual(expect.arrayContaining(['run_code', 'tool_call']))
    expect(prefixOf(both.agentRequests[0])).not.toContain('List your background jobs')
    expect(prefixOf(both.agentRequests[1])).toBe(prefixOf(both.agentRequests[0]))
    expect(both.results[0]).not.toContain('Error')
    const native = await play(dsh, { resume: both.sessionId })
    expect(declaredIn(native.agentRequests[0])).toEqual(
      declaredIn(both.agentRequests[0]).filter((name) => name !== 'run_code'),
    )
  },
)

it.each([renderToolsSdk, renderToolsSdkPy])("reads the host's SDK section back from a prompt (%#)", (render) => {
  const parameters = { type: 'object', properties: { nested: { type: 'string' } } }
  const description = 'Example:\n```js\nrun()\n```\n\n  fake: 1'
  const sdk = render(['read', 'my-tool'].map((name) => ({ name, description, parameters, output: { type: 'string' } })))
  expect(sdkIn(`Before.\n\n${sdk}\n\nAfter:\n\`\`\`sh\nls\n\`\`\``)).toBe(sdk)
  expect(new Set(namesInSdk(sdk))).toEqual(new Set(['read', 'my-tool']))
})
