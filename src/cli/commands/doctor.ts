import * as doctor from '../../commands/doctor.js'
import { createRuntime } from '../../conversation/runtime.js'
import { logCheck } from '../../hosts/dsh/logs/check.js'
import { installedHosts, installsCheck } from '../installed-hosts.js'
import { runShared } from '../shared-command.js'

export const help = `Usage: winnow doctor [--json]

Tests each part for real, names the hosts on PATH and whether their versions are tested ones, looks for DSH
conversations that need "winnow repair", and gives a fix for each failure. The exit code is 1 if a test fails.

  --json   Print { ok, version, checks: [{ name, status, detail, fix }] }`

export function run(args: string[]): Promise<number> {
  // The report names every problem, so stderr need not.
  const runtime = createRuntime({ host: 'cli', onWarning() {} })
  const extras = { runtime, hosts: installedHosts, checks: [installsCheck, logCheck(process.env)] }
  return runShared(doctor, args, extras)
}
