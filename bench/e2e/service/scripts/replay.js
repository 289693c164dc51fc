// Sends a sample of production traffic through the service, which logs to stdout: npm run replay -- [COUNT]
import { buildApp } from '../src/app.js'

const ITEMS = ['mug', 'shirt', 'poster', 'sticker']
const CURRENCIES = ['USD', 'EUR', 'USD', 'GBP', 'JPY']

function sample(n) {
  if (n % 10 === 0) return { url: '/health' }
  if (n % 3 === 0) return { url: `/orders/${(n * 7) % 400}` }
  const mobile = n % 187 === 0
  const currency = mobile ? 'eur' : CURRENCIES[n % 5]
  const headers = { 'user-agent': mobile ? 'shop-android/5.2.0' : 'shop-web/3.8.1' }
  return { method: 'POST', url: '/orders', headers, payload: { item: ITEMS[n % 4], quantity: n % 97, currency } }
}

const app = buildApp({ base: { service: 'orders' } })
for (let n = 1; n <= Number(process.argv[2] ?? 300); n++) {
  const { statusCode } = await app.inject(sample(n))
  if (statusCode >= 500) process.exitCode = 1
}
