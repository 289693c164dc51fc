import { paragraphs, printable } from '../base/columns.js'
import { isFeature } from '../base/features.js'
import { winnowVersion } from '../base/package.js'
import { counted } from '../base/text.js'
import { runCheck } from './doctor/check.js'
import { FEATURE_CHECKS } from './doctor/features.js'
import { GROUND_CHECKS } from './doctor/ground.js'
import { faultsSoFar } from './faults.js'
import type { Check, CommandContext, Finding, Report } from './types.js'

const LABELS = { ok: 'ok  ', warn: 'warn', fail: 'FAIL' }

const history: Check = {
  name: 'earlier',
  fix: 'Winnow worked around this. Remove the cause, then restart the host to clear this note.',
  run: async ({ runtime }) => faultsSoFar(runtime).map((detail) => ({ status: 'warn', detail, fix: history.fix })),
}

function headline(findings: Finding[]): string {
  const having = (status: Finding['status']): string[] => [
    ...new Set(findings.filter((finding) => finding.status === status).map(({ name }) => name)),
  ]
  const [failed, warned] = [having('fail'), having('warn')]
  const verdict =
    failed.length > 0 ? `${counted(failed.length, 'check')} failed (${failed.join(', ')})` : 'all checks passed'
  const warnings = warned.length > 0 ? `, with ${counted(warned.length, 'warning')} (${warned.join(', ')})` : ''
  return `Winnow ${winnowVersion()}: ${verdict}${warnings}.`
}

export async function run(context: CommandContext): Promise<Report> {
  const findings: Finding[] = []
  const checks = [...GROUND_CHECKS, ...(context.checks ?? []), ...FEATURE_CHECKS, history]
  for (const check of checks) findings.push(...(await runCheck(check, context)))

  const rows = findings.flatMap(({ name, status, detail, fix }) => {
    const off = isFeature(name) && !context.runtime.enabled(name) ? ' (switched off)' : ''
    const row = `${LABELS[status]}  ${name.padEnd(8)}  ${printable(detail)}${off}`
    return fix ? [row, `${' '.repeat(16)}Fix: ${fix}`] : [row]
  })
  const failed = findings.some(({ status }) => status === 'fail')
  const data = { ok: !failed, version: winnowVersion(), checks: findings }
  return { lines: paragraphs([headline(findings)], rows), data, failed }
}
