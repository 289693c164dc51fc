import type { ReactNode } from 'react'

const WIDTH = 100
const HEIGHT = 40

/** An area chart that stretches to its box. Zero is always in range, so a loss hangs below the axis. */
export function Chart({ values, label }: { values: number[]; label: string }): ReactNode {
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)]
  const y = (value: number): number => ((high - value) / (high - low)) * HEIGHT
  const line = values.map((value, at) => `${(at / (values.length - 1)) * WIDTH},${y(value)}`).join(' ')
  return (
    <svg
      className="winnow-chart"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      <polygon points={`0,${y(0)} ${line} ${WIDTH},${y(0)}`} />
      <line x1="0" x2={WIDTH} y1={y(0)} y2={y(0)} />
      <polyline points={line} />
    </svg>
  )
}
