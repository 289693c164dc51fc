import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { expect } from 'vitest'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']

/** The browser on `PATH`, if there is one. */
export const BROWSER = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)))
  .find((path) => existsSync(path))

/** A headless browser that can reach nothing but loopback. */
export function launchBrowser() {
  if (!BROWSER) throw new Error('This test needs Chromium or Chrome on PATH.')
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ]
  return chromium.launch({ executablePath: BROWSER, args })
}

/** A text area in DSH 0.1, and an editable element in 0.2. */
export const COMPOSER = ':is(textarea:not([readonly]), [data-composer-input][contenteditable=true])'

async function createWorkspace({ url, cookie }, path: string) {
  const [method, payload] = cookie
    ? ['workspace/create', { args: { request: { path } } }]
    : ['workspace.create', { path }]
  const response = await fetch(`${url}/api/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', cookie },
    body: JSON.stringify({ type: 'client-request', rpcId: '1', method, payload }),
  })
  expect(await response.text()).toContain('"ok":true')
}

/** Opens the DSH that `serve` started on a new conversation in `folder`, past the first-run notice. */
export async function openDsh(browser, host, folder: string, options = {}) {
  await createWorkspace(host, folder)
  const page = await browser.newPage({ locale: 'en-US', viewport: { width: 1100, height: 900 }, ...options })
  page.setDefaultTimeout(60_000)
  await page.goto(host.entrance)
  await page.getByRole('button', { name: 'Continue' }).click()
  // The page is inert until the host has saved that click. Playwright would type into it, and the text would be lost.
  await page.locator(`${COMPOSER}:not([inert] *)`).waitFor()
  return page
}

/** The composer ignores Enter until its conversation is open, and empties once it has sent. */
export async function send(page, text: string) {
  const composer = page.locator(COMPOSER)
  await composer.fill(text)
  const emptied = (selector) => {
    const node = document.querySelector(selector)
    return !(node?.value ?? node?.textContent)
  }
  for (let tries = 0; tries < 10; tries++) {
    await page.keyboard.press('Enter')
    if (await page.waitForFunction(emptied, COMPOSER, { timeout: 5000 }).catch(() => false)) return
    await composer.focus()
  }
  throw new Error(`The composer did not send "${text}".`)
}
