import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { memorySettings } from '../../src/config/sections/memory.js'
import { skillCaution } from '../../src/memory/index.js'
import { tempDir } from '../support/files.js'

const root = tempDir({ 'work/..a/SKILL.md': '', 'work-other/b/SKILL.md': '' })
symlinkSync(join(root, 'work-other'), join(root, 'work/link'), 'junction')
const trust = memorySettings.parse({ trustedSkillFolders: [join(root, 'gone'), join(root, 'work')] })

it.each([
  ['user-dsh', undefined, true],
  ['runtime', undefined, false],
  ['project-dsh', 'work/..a/SKILL.md', true],
  ['project-dsh', 'work-other/b/SKILL.md', false],
  ['project-dsh', 'work/link/b/SKILL.md', false],
])('trusts a skill from %s at %s: %s', async (source, path, trusted) => {
  expect((await skillCaution({ source, path: path && join(root, path) }, trust)) === undefined).toBe(trusted)
})

it('does not trust a skill whose origin is unknown', async () => {
  expect(await skillCaution(undefined, trust)).toContain('untrusted source (unknown)')
})

it.each(['.dsh/skills', '', '~other'])(
  'refuses the trusted folder %j, which depends on where the host runs',
  (folder) => {
    expect(memorySettings.safeParse({ trustedSkillFolders: [folder] }).success).toBe(false)
  },
)
