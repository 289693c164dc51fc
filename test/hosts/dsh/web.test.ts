import { request } from 'node:http'
import { afterAll, describe, expect, it } from 'vitest'
import { ROUTE } from '../../../src/hosts/dsh/web/protocol.js'
import { isSameSite } from '../../../src/hosts/dsh/web/trust.js'
import { openLedger } from '../../../src/store/ledger.js'
import { BROWSER, launchBrowser, openDsh, send } from '../../support/browser.js'
import { bash, serve, testDsh } from '../../support/dsh.js'

const LOG = `awk 'BEGIN { for (n = 0; n < 900; n++) print "INFO request", n, "served" }'`
const HTML_NAME = '<img src=x onerror=alert(1)>'
const WAIT = { timeout: 60_000 }

/** Stands in for the login of later DSH versions. */
const LOGIN = `export const inject = ['connection']
export function apply(ctx) { ctx.connection.requestRejection = (request) => (request.headers.cookie === 'stale' ? 401 : undefined) }`

const dsh = await testDsh({ profile: 'web' })
const steps = [{ text: 'Hello there.' }, bash(LOG), { text: 'The log is clean.' }]
const host = await serve(dsh, { steps, plugins: { login: LOGIN } })
afterAll(() => host.stop())

function statusOf({ query = '?conversation=a', ...options }) {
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
    [401, { headers: { cookie: 'stale' } }],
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

it('shows the pill, follows a call, opens by keyboard in both themes and languages, and switches off', async ({
  skip,
}) => {
  skip(!BROWSER && !process.env.CI, 'Chromium is not on PATH')
  const browser = await launchBrowser()
  try {
    const page = await openDsh(browser, host.url, dsh.cwd)
    const errors = []
    page.on('pageerror', (error) => errors.push(error))
    const [pill, panel] = [page.locator('.winnow-pill'), page.locator('.winnow-panel')]
    const saved = async () => Number(/^saved ([\d.]+)k tokens · −\d+%$/.exec(await pill.innerText())?.[1])
    expect(await pill.innerText()).toBe('saved 0 tokens')

    await send(page, 'hello')
    await page.getByText('Hello there.').waitFor()
    await expect.poll(saved, WAIT).toBeGreaterThan(0)
    const bySchemas = await saved()
    await send(page, 'read the log')
    await expect.poll(saved, WAIT).toBeGreaterThan(bySchemas + 4)
    await page.getByText('The log is clean.').waitFor()
    expect((await pill.boundingBox()).y).toBeLessThan((await page.locator('textarea').boundingBox()).y)

    const conversation = host.requests.findLast(({ kind }) => kind === 'agent').sessionId
    const call = { feature: 'condense', conversation, program: HTML_NAME, before: 900, after: 100 }
    openLedger(dsh.winnowHome, 'dsh', expect.fail).record(call)
    await pill.press('Enter')
    await page.getByRole('dialog', { name: 'Winnow savings' }).getByText(HTML_NAME).waitFor()
    expect(await panel.locator('img').count()).toBe(0)
    expect(await panel.innerText()).toMatch(/Condensed output\s+2\s.*Deferred tools.*awk\s+[\d.]+k\s+\d+/s)
    expect(await panel.getByRole('img').count()).toBe(1)

    const brightness = () => panel.evaluate((node) => Number(/\d+/.exec(getComputedStyle(node).backgroundColor)))
    expect(await brightness()).toBeGreaterThan(200)
    await page.emulateMedia({ colorScheme: 'dark' })
    await expect.poll(brightness, WAIT).toBeLessThan(80)
    await page.keyboard.press('Escape')
    await panel.waitFor({ state: 'detached' })
    expect(await pill.evaluate((node) => node === document.activeElement)).toBe(true)

    await send(page, '/winnow off ui')
    await pill.waitFor({ state: 'detached' })
    await send(page, '/winnow on ui')
    await pill.waitFor()
    expect(errors).toEqual([])

    const chinese = await browser.newPage({ locale: 'zh-CN' })
    await chinese.goto(host.url)
    await chinese.getByRole('button', { name: /^已节省/ }).click(WAIT)
    await chinese.getByRole('dialog', { name: 'Winnow 节省明细' }).waitFor()
  } finally {
    await browser.close()
  }
})
