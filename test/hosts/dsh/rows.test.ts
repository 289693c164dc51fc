import { Context } from '@deepseek-ai/cordis'
import { expect, it } from 'vitest'
import { addRow } from '../../../src/hosts/dsh/rows.js'

it('mounts in the first row, follows the others, and moves to the next when the first goes', async () => {
  const root = new Context()
  const mounted = []
  const plugin = { apply: (ctx, config) => addRow(ctx, config, async (at, rows) => void mounted.push({ at, rows })) }
  const first = await root.plugin(plugin, { features: { find: true, ls: true } })
  const second = await root.plugin(plugin, { ls: false })
  expect(mounted).toHaveLength(1)
  expect(mounted[0].rows.config).toEqual({ features: { find: true, ls: false } })

  await first.dispose()
  expect(mounted).toHaveLength(2)
  expect(mounted[1].at.fiber.uid).toBe(second.uid)
  expect(mounted[1].rows.config).toEqual({ features: { ls: false } })
})
