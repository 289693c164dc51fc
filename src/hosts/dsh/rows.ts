// DSH's settings layers may list the plugin in several rows, and a later layer replaces a row's whole `config`.
// Winnow mounts once for all rows, and keeps the switches that a later layer did not mention.
import type { Context } from '@deepseek-ai/cordis'
import { stackConfigs, switchesIn } from '../../config/load.js'
import { layeredConfigs, rootOf } from './compat.js'

interface Row {
  ctx: Context
  config: unknown
}

export interface Rows {
  /** The config of all rows as one. It is a new object only after a row has come or gone. */
  config: unknown
  /** In the order in which they came. Winnow is mounted in the first. */
  list: Row[]
}

const hosts = new WeakMap<Context, Rows>()

/** Adds the row whose context is `ctx`. `mount` is called for the first row, and for the next when that one goes. */
export async function addRow(
  ctx: Context,
  config: unknown,
  mount: (ctx: Context, rows: Rows) => Promise<void>,
): Promise<void> {
  const rows = hosts.get(rootOf(ctx)) ?? { config: undefined, list: [] }
  hosts.set(rootOf(ctx), rows)
  const row = { ctx, config: stackConfigs([...layeredConfigs(ctx).map(switchesIn), config]) }

  async function change(list: Row[]): Promise<void> {
    const [before, first] = [rows.list[0], list[0]]
    rows.list = list
    rows.config = stackConfigs(list.map((each) => each.config))
    if (first && first !== before) await mount(first.ctx, rows)
  }

  ctx.effect(() => () => change(rows.list.filter((each) => each !== row)))
  await change([...rows.list, row])
}
