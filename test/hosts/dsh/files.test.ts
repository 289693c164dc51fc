import { describe, expect, it } from 'vitest'
import { bash, PROFILES, play, testDsh } from '../../support/dsh.js'
import { tempDir } from '../../support/files.js'

const cwd = tempDir({ '.gitignore': 'dist\n', 'dist/a.ts': '', 'src/b.ts': '', 'src/lib/c.ts': '' })
const declared = ({ agentRequests }) =>
  agentRequests[0].body.tools.filter((tool) => ['find', 'ls'].includes(tool.function.name))

it('has neither find nor ls until the settings ask, and each on its own', async () => {
  const dsh = await testDsh({ cwd })
  expect(declared(await play(dsh, {}))).toEqual([])
  const layers = [
    { id: 'winnow', config: { features: { ls: true, find: true } } },
    { id: 'winnow', config: { find: true } },
    { id: 'winnow', name: 'agent-winnow' },
    { id: 'winnow', config: { find: false, rewrite: false } },
  ]
  expect(declared(await play(dsh, { patch: layers })).map((tool) => tool.function.name)).toEqual(['ls'])
})

describe.each(PROFILES)('in %s', (profile) => {
  it('answers find and ls, which stay on when later layers list the plugin again, and mounts once', async () => {
    const dsh = await testDsh({ profile, cwd, settings: { features: { find: true } } })
    const played = await play(dsh, {
      patch: [
        { id: 'winnow', config: { features: { rewrite: false } } },
        { insert: [{ id: 'second', name: 'agent-winnow', config: { ls: true } }] },
        { insert: [{ id: 'third', name: 'agent-winnow' }] },
      ],
      steps: [
        { tool: 'find', args: { pattern: '*.ts' } },
        { tool: 'ls', args: { path: 'src' } },
        { tool: 'ls', args: { path: 'nope' } },
        bash('for n in $(seq 2000); do echo compiled; done'),
      ],
    })
    expect(played.results).toEqual([
      'src/b.ts\nsrc/lib/c.ts',
      'b.ts\nlib/',
      expect.stringContaining(`Path not found: ${cwd}/nope`),
      expect.any(String),
    ])
    expect(played.results[3].match(/recall [0-9a-f]{16}/g)).toHaveLength(1)
    expect(declared(played)).toHaveLength(2)
    expect(JSON.stringify(declared(played)).length).toBeLessThan(620)
    expect(played.stderr).not.toContain('winnow:')
  })
})
