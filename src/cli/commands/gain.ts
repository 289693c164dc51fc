import * as gain from '../../commands/gain.js'
import { runShared } from '../shared-command.js'

export const help = `Usage: winnow gain [--days N] [--json]

Charts the estimated tokens saved on each day.

  --days N   How many days to cover, today included (14)
  --json     Print { savedTokens, days: [{ day, calls, savedTokens, … }] }`

export function run(args: string[]): Promise<number> {
  return runShared(gain, args)
}
