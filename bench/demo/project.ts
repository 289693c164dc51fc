// The small project that the demo's task works on. Its build and its tests really run.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const REGIONS = ['north', 'south', 'east', 'west']
const ORDER_FILES = 200
const ORDERS_PER_FILE = 1000

const PRICE = `export function discounted(cents, percent) {
  return Math.floor(cents - (cents * percent) / 100)
}
`

const PRICE_TEST = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { discounted } from '../src/price.js'

for (let percent = 0; percent <= 100; percent++) {
  for (const cents of [100, 2500, 99900]) {
    test(\`takes \${percent}% off \${cents} cents\`, () => assert.equal(discounted(cents, percent), (cents * (100 - percent)) / 100))
  }
  if (percent === 40) test('rounds half a cent up', () => assert.equal(discounted(1995, 10), 1796))
}
`

const IMPORT = `import { readdirSync, readFileSync } from 'node:fs'
import { discounted } from '../src/price.js'

for (const file of readdirSync('orders').sort().slice(0, 15)) {
  for (const row of readFileSync(\`orders/\${file}\`, 'utf8').trim().split('\\n')) {
    const [id, region, cents, percent, charged] = row.split(',')
    const expected = discounted(Number(cents), Number(percent))
    if (expected === Number(charged)) console.log(\`INFO imported order \${id} from orders/\${file} region=\${region} cents=\${charged}\`)
    else {
      console.log(\`ERROR order \${id}: charged \${charged} cents, but src/price.js gives \${expected}\`)
      process.exitCode = 1
    }
  }
}
console.log('Import finished')
`

function orders(file: number): string {
  const rows = Array.from({ length: ORDERS_PER_FILE }, (_, index) => {
    const id = 100_000 + file * ORDERS_PER_FILE + index
    const [cents, percent] = id === 105_000 ? [1995, 10] : [100 * (1 + ((id * 7919) % 400)), 5 * (id % 6)]
    return `${id},${REGIONS[id % 4]},${cents},${percent},${Math.round(cents - (cents * percent) / 100)},paid\n`
  })
  return rows.join('')
}

export function writeProject(root: string): void {
  const files: Record<string, string> = {
    'package.json': '{ "name": "shop", "type": "module" }\n',
    'src/price.js': PRICE,
    'test/price.test.js': PRICE_TEST,
    'tools/import.js': IMPORT,
  }
  for (let file = 0; file < ORDER_FILES; file++) files[`orders/${String(file).padStart(3, '0')}.csv`] = orders(file)
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
}
