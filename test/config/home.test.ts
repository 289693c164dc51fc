import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, it } from 'vitest'
import { winnowHome } from '../../src/config/home.js'

it('reads a WINNOW_HOME that no shell has expanded, as from a client\'s "env"', () => {
  expect(winnowHome({ WINNOW_HOME: '~/state' })).toBe(join(homedir(), 'state'))
  expect(winnowHome({ WINNOW_HOME: '~state' })).toBe(resolve('~state'))
})
