import * as stats from '../../commands/stats.js'
import { runShared } from '../shared-command.js'

export const help = `Usage: winnow stats [--days N] [--conversation ID] [--json]

Shows the estimated tokens saved by feature, host and program, the programs that cost most and saved least,
and those most often recalled.

  --days N            Only the last N days, today included
  --conversation ID   Only the conversation that the host knows by this id
  --json              Print { savedTokens, features: { NAME: { calls, savedTokens, … } }, programs, … }`

export function run(args: string[]): Promise<number> {
  return runShared(stats, args)
}
