import { request } from 'node:http'
import { afterAll, describe, expect, it } from 'vitest'
import { ROUTE } from '../../../src/hosts/dsh/web/protocol.js'
import { isSameSite } from '../../../src/hosts/dsh/web/trust.js'
import { openLedger } from '../../../src/store/ledger.js'
import { BROWSER, COMPOSER, launchBrowser, openDsh, send } from '../../support/browser.js'
import { bash, RELEASE, serve, testDsh } from '../../support/dsh.js'

const LOG = `awk 'BEGIN { for (n = 0; n < 900; n++) print "INFO request", n, "served" }'`
const HTML_NAME = '<img src=x onerror=alert(1)>'
const WAIT = { timeout: 60_000 }

const BEFORE_THE_FIRST_MESSAGE = [
  ['/winnow status', /This conversation: saved 0 tokens/],
  ['/winnow stats', /^This conversation: .*All conversations: /s],
  ['/winnow gain', /Nothing was recorded/],
  ['/winnow tools', /^Output is condensed; \d+ tools are declared and [1-9]\d* deferred.*This is a forecast/s],
  ['/winnow explain npm test', /Its output is condensed/],
  ['/winnow doctor', /checks? (passed|failed)/],
  [`/winnow recall ${'a'.repeat(16)}`, /^Nothing is stored under that id\. Check it .* unless they are purged\.$/],
  ['/winnow off skills', /^skills is off\.$/],
  ['/winnow on skills', /^skills is on\.$/],
  ['/winnow help', /\/winnow recall ID/],
  ['/rule never push', /^Pinned rule 1: never push$/],
  ['/rule add use tabs', /^Pinned rule 2: use tabs$/],
  ['/rule lsit', /"\/rule list"/],
  ['/rule clear', /"\/rule remove N"/],
  ['/rule delete 1', /^Removed: never push/],
  ['/rule list', /^1 pinned rule:\s+1\. use tabs$/],
] as const

const dsh = await testDsh({ profile: 'web' })
const steps = [{ text: 'Hello there.' }, bash(LOG), { text: 'The log is clean.' }]
const host = await serve(dsh, { steps })
afterAll(() => host.stop())

function statusOf({ query = '?conversation=a', method, headers }) {
  const options = { method, headers: { cookie: host.cookie, ...headers } }
  return new Promise((resolve, reject) => {
    const sent = request(`${host.url}${ROUTE}${query}`, options, (response) => resolve(response.resume().statusCode))
    sent.on('error', reject).end()
  })
}

describe('the route', () => {
  it.each([
    [200, {}],
    [200, { headers: { origin: host.url } }],
    [403, { headers: { origin: 'http://other.example' } }],
    [403, { headers: { origin: 'http://127.0.0.1:1' } }],
    [403, { headers: { origin: 'null' } }],
    [403, { headers: { host: 'other.example' } }],
    [403, { headers: { host: '127.0.0.1.other.example', origin: 'http://127.0.0.1.other.example' } }],
    [403, { headers: { host: 'other.example@localhost' } }],
    [403, { headers: { 'sec-fetch-site': 'cross-site' } }],
    [RELEASE === '0.1' ? 200 : 401, { headers: { cookie: '' } }],
    [405, { method: 'POST' }],
    [400, { query: '' }],
  ])('answers %i (%#)', async (status, options) => {
    expect(await statusOf(options)).toBe(status)
  })

  it('accepts the names that the user has told DSH to trust', () => {
    const accepted = (name) => isSameSite({ host: name }, ['box.lan', 'dev.lan:8080'])
    expect(['BOX.lan:99', 'dev.lan:8080', '[::1]:1', 'dev.lan:81', undefined].map(accepted)).toEqual([
      true,
      true,
      true,
      false,
      false,
    ])
  })
})

it('answers every command before the first message, shows the pill, follows a call, opens by keyboard in both themes and languages, and switches off', async ({
  skip,
}) => {
  skip(!BROWSER && !process.env.CI, 'Chromium is not on PATH')
  const browser = await launchBrowser()
  try {
    const page = await openDsh(browser, host, dsh.cwd)
    const errors = []
    page.on('pageerror', (error) => errors.push(error))
    const [pill, panel] = [page.locator('.winnow-pill'), page.locator('.winnow-panel')]
    const saved = async () =>
      Number(/^−[\d.]+% of input cost · saved ([\d.]+)k tokens$/.exec(await pill.innerText())?.[1])
    expect(await pill.innerText()).toBe('saved 0 tokens')

    const replies = page.locator('.winnow-reply')
    for (const [index, [typed, expected]] of BEFORE_THE_FIRST_MESSAGE.entries()) {
      await send(page, typed)
      await expect.poll(() => replies.nth(index).innerText(), WAIT).toMatch(expected)
    }
    const cutOff = (nodes) =>
      nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent)
    expect(await page.locator('.winnow-reply pre:not(.winnow-columns)').evaluateAll(cutOff)).toEqual([])
    expect(host.requests).toEqual([])

    await send(page, 'hello')
    await page.getByText('Hello there.').waitFor()
    const sent = JSON.stringify(host.requests.find(({ kind }) => kind === 'agent').body.messages)
    expect(sent).toContain('use tabs')
    expect(sent).not.toMatch(/lsit|add use tabs|never push|\/winnow status/)
    await expect.poll(saved, WAIT).toBeGreaterThan(0)
    const bySchemas = await saved()
    await send(page, 'read the log')
    await expect.poll(saved, WAIT).toBeGreaterThan(bySchemas + 4)
    await page.getByText('The log is clean.').waitFor()
    expect((await pill.boundingBox()).y).toBeLessThan((await page.locator(COMPOSER).boundingBox()).y)

    const conversation = host.requests.findLast(({ kind }) => kind === 'agent').sessionId
    const call = { feature: 'condense', conversation, program: HTML_NAME, before: 900, after: 100 }
    openLedger(dsh.winnowHome, 'dsh', expect.fail).record(call)
    await pill.press('Enter')
    await page.getByRole('dialog', { name: 'Winnow savings' }).getByText(HTML_NAME).waitFor()
    expect(await panel.locator('img').count()).toBe(0)
    expect(await panel.innerText()).toMatch(
      /^Winnow\s.*−[\d.]+% of input cost.*Condensed output\s+Noise cut[^\d]+2\s.*Deferred tools.*awk\s+[\d.]+k\s+\d+/s,
    )
    expect(await panel.getByRole('img').count()).toBe(1)

    // Not a number if the colour is translucent, which would let the chat show through.
    const brightness = () =>
      panel.evaluate((node) => Number(/^rgb\((\d+)/.exec(getComputedStyle(node).backgroundColor)?.[1]))
    expect(await brightness()).toBeGreaterThan(200)
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect.poll(brightness, WAIT).toBeLessThan(80)
    await page.setViewportSize({ width: 390, height: 800 })
    // The host's sidebar takes a moment to fold away.
    await expect.poll(() => panel.evaluate((node) => node.scrollWidth - node.clientWidth), WAIT).toBe(0)
    expect(await panel.locator('th, td, dt, dd, h2').evaluateAll(cutOff)).toEqual([])
    await replies.first().scrollIntoViewIfNeeded()
    const scrollButton = page.locator('button[class*=toBottom]')
    await scrollButton.waitFor({ state: 'attached' })
    expect(await scrollButton.isVisible()).toBe(false)
    await page.keyboard.press('Escape')
    await scrollButton.waitFor()
    await page.setViewportSize({ width: 1100, height: 900 })
    await panel.waitFor({ state: 'detached' })
    expect(await pill.evaluate((node) => node === document.activeElement)).toBe(true)

    await send(page, '/winnow off ui')
    await pill.waitFor({ state: 'detached' })
    await send(page, '/winnow on ui')
    await pill.waitFor()
    expect(errors).toEqual([])

    const chinese = await browser.newPage({ locale: 'zh-CN' })
    await chinese.goto(host.entrance)
    await chinese.getByRole('button', { name: /^已节省/ }).click(WAIT)
    await chinese.getByRole('dialog', { name: 'Winnow 节省明细' }).waitFor()
  } finally {
    await browser.close()
  }
})

it('the route has the address and the fields of release 0.1.0', async () => {
  const call = { feature: 'condense', program: 'make', before: 900, after: 100 }
  openLedger(dsh.winnowHome, 'dsh', expect.fail).record({ ...call, conversation: 'old' })
  const sums = { calls: 1, beforeTokens: 900, afterTokens: 100, savedTokens: 800, recalls: 0, recalledTokens: 0 }
  expect(
    await (await fetch(`${host.url}/api/winnow/savings?conversation=old`, { headers: { cookie: host.cookie } })).json(),
  ).toMatchObject({
    enabled: true,
    savings: {
      ...sums,
      features: { condense: sums },
      cachedSchemas: { requests: 0, savedTokens: 0 },
      provider: { requests: 0, uncachedInputTokens: 0, cachedInputTokens: 0, outputTokens: 0 },
      recent: [{ ...call, kind: 'call', at: expect.any(Number) }],
      history: [0, 0, 800],
    },
  })
})
