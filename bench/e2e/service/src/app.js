import Fastify from 'fastify'
import { convert } from './money.js'

const PRICES = { mug: 1200, shirt: 2500, poster: 900, sticker: 150 }

const orderSchema = {
  type: 'object',
  required: ['item', 'quantity', 'currency'],
  properties: {
    item: { enum: Object.keys(PRICES) },
    quantity: { type: 'integer', minimum: 1 },
    currency: { type: 'string' },
  },
}

export function buildApp(logger = false) {
  const app = Fastify({ logger })
  const orders = []

  app.get('/health', () => ({ status: 'ok' }))

  app.get('/orders/:id', (request, reply) => {
    return orders[request.params.id] ?? reply.code(404).send({ error: 'No such order' })
  })

  app.post('/orders', { schema: { body: orderSchema } }, (request, reply) => {
    const { item, quantity, currency } = request.body
    request.log.info({ item, quantity, currency, client: request.headers['user-agent'] }, 'pricing order')
    const order = { id: orders.length, item, total: convert(PRICES[item] * quantity, currency) }
    orders.push(order)
    return reply.code(201).send(order)
  })

  return app
}
