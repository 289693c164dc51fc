const scramble = (n: number): string => (Math.imul(n + 1, 0x9e3779b1) >>> 0).toString(36)

/** Kinds of very large output. Each gives its `n`th piece. */
export const SHAPES: Record<string, (n: number) => string> = {
  log: (n) => `2026-01-01T10:00:${n % 60}Z INFO req=${scramble(n)} GET /orders/${n} 200 ${n % 90}ms\n`,
  'all errors': (n) => `ERROR ${scramble(n)} failed: ${scramble(n + 7)}\n    at ${scramble(n + 9)} (src/a.js:${n}:1)\n`,
  'short lines': (n) => `${n % 977}\n`,
  'one line': (n) => `${n ? ',' : '['}{"id":${n},"name":"${scramble(n)}"}`,
  redraws: (n) => `\rfetching ${n % 100}% (${n})`,
  chinese: (n) => `2026-01-01 10:00:00 [订单导入] 第 ${n} 行：金额 ${n % 900} 元，已写入\n`,
}
