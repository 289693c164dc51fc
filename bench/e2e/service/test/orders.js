import assert from 'node:assert/strict'
import { test } from 'node:test'
import { buildApp } from '../src/app.js'

const app = buildApp()
const order = (fields) =>
  app.inject({ method: 'POST', url: '/orders', payload: { item: 'mug', quantity: 1, ...fields } })

for (const [currency, amount] of Object.entries({ USD: '12.00', EUR: '11.04', GBP: '9.48', JPY: '1812' })) {
  test(`prices in ${currency}`, async () => {
    assert.deepEqual((await order({ currency })).json().total, { amount, currency })
  })
}

test('refuses an empty order', async () => {
  assert.equal((await order({ currency: 'USD', quantity: 0 })).statusCode, 400)
})
