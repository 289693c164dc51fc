import { describe, expect, it } from 'vitest'
import { contentId } from '../../src/base/content-id.js'
import { condense } from '../../src/condense/index.js'
import { condensed, times, word } from '../support/condense.js'
import { LOG_ERROR, serviceLog } from '../support/logs.js'

describe('condense', () => {
  it('brings a 1 MB log under 5 KB with its one error', () => {
    const text = condensed(serviceLog(1_000_000))
    expect(text).toContain(LOG_ERROR)
    expect(text.length).toBeLessThan(2000)
  })

  it('names bytes that are not UTF-8 exactly', () => {
    const output = Buffer.concat([Buffer.from([0xff, 0x0a]), Buffer.from(serviceLog(9000))]).subarray(0, 8000)
    expect(condense({ command: 'make', output }).id).toBe(contentId(output))
  })

  it('refuses output that is not text', () => {
    expect(() => condense({})).toThrow(/"output" as a string/)
  })

  it('keeps the line that starts the error stream', () => {
    const log = times(200, (n) => `step ${n}`)
    expect(condensed(`${log}[stderr]\n${log}`)).toContain('\n[stderr]\n')
  })

  it('shows the last frame of a progress bar, and a message between frames', () => {
    const frames = (from) => times(200, (n) => `fetching ${from + n} of 400 [==>  ]`).replaceAll('\n', '\r')
    const text = condensed(`${frames(1)}checksum error in block 7\r${frames(201)}\n`)
    expect(text).toMatch(/checksum error in block 7\nfetching 400 of 400.*\n\[winnow\] shortened lines 1-1\n/)
  })

  it('keeps both ends of one huge line and the errors inside it', () => {
    const filler = 'lorem ipsum '.repeat(20_000)
    const text = condensed(`START ${filler} fatal: disk 7 is full ${filler} END`)
    expect(text).toMatch(/^START .* fatal: disk 7 is full .* END\n\[winnow\] shortened lines 1-1\n/)
    expect(text.length).toBeLessThan(3000)
  })

  describe('past the size at which every line is held', () => {
    const odd = {
      20011: 'INFO req=1 GET /orders/1 503 4ms',
      40013: 'INFO req=2 GET /orders/2 200 98000ms',
      50021: 'NOTE leader changed to replica-b',
      60017: 'ERROR could not charge card\n    at charge (src/pay.js:41:7)',
    }
    const log = times(90_000, (n) => odd[n] ?? `INFO req=${word(n)} GET /orders/${n} 200 ${n % 40}ms`)

    it('still finds a rare code, an outlier, a rare line and an error', () => {
      const text = condensed(log)
      for (const line of Object.values(odd)) expect(text).toContain(line)
      expect(text.length).toBeLessThan(5000)
    })

    it('finds the one error among floods of another', () => {
      const flood = times(90_000, (n) =>
        n === 70_001 ? 'ERROR disk is full' : `ERROR retry ${n} of ${word(n)} failed`,
      )
      expect(condensed(flood)).toContain('ERROR disk is full')
    })

    it('says when its counts are of a sample', () => {
      const text = condensed(times(90_000, (n) => `ERROR retry ${n} failed`))
      expect(text).toContain('are of a sample')
    })
  })
})
