import { join } from 'node:path'
import { expect, it } from 'vitest'
import { createJobReader } from '../../../src/hosts/dsh/condense/jobs.js'
import { tempDir } from '../../support/files.js'
import { serviceLog } from '../../support/logs.js'

const LOG = serviceLog(400_000).replaceAll('é', 'e')
const file = join(tempDir({ 'job-stdout.log': LOG }), 'job-stdout.log')
const lossy = (text) => `${text}[some output was dropped from memory; full output: ${file}]`
const WITH_GAPS = LOG.slice(0, 100) + LOG.slice(70_000, 134_000) + LOG.slice(-64_000)

function read(text, notices = '[status: running]') {
  const value = { text: lossy(text), job: { id: 'bash-1', kind: 'bash', label: 'make' } }
  return createJobReader()({}, `${value.text}\n${notices}`, value)
}

it("reads the whole stream of a job that the host polled with gaps, and keeps the host's last lines", async () => {
  const notices =
    '[still running after 9ms; moved to background job bash-1]\nThe command keeps running in the background. You will be notified.'
  expect(await read(WITH_GAPS, notices)).toMatchObject({
    command: 'make',
    output: { file, start: 0, end: LOG.length },
    cut: false,
    notices,
  })
})

it("does not take another plugin's redaction for a gap", async () => {
  const redacted = WITH_GAPS.replace('id=101500', 'id=[hidden]')
  expect(redacted).not.toBe(WITH_GAPS)
  expect(await read(redacted)).toMatchObject({ output: redacted, cut: true })
})
