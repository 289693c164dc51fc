import { Fragment, type HTMLAttributes, type ReactNode, useLayoutEffect, useRef } from 'react'
import { changeOf, costChange } from '../../../tokens/format.js'
import { Chart } from './chart.js'
import { FeatureTable, RecentTable, type SectionProps } from './tables.js'
import { amount } from './words.js'

/** The host's header, which would cover the panel, and a margin. */
const TOP_CLEARANCE_PX = 96

function Details({ savings, words }: SectionProps): ReactNode {
  const { provider, inputCost, beforeTokens, afterTokens } = savings
  const input = provider.cachedInputTokens + provider.uncachedInputTokens
  const rows = [
    inputCost && [words.inputCost, `${amount(inputCost.cost + inputCost.saved)} → ${amount(inputCost.cost)}`],
    beforeTokens > 0 && [words.handled, `${amount(beforeTokens)} → ${amount(afterTokens)} (${changeOf(savings)})`],
    input > 0 && [words.providerCache, words.share(Math.round((provider.cachedInputTokens / input) * 100), input)],
  ].filter((row) => Array.isArray(row))
  if (rows.length === 0) return null
  return (
    <dl>
      {rows.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  )
}

export function Panel({ savings, words, ...attributes }: SectionProps & HTMLAttributes<HTMLDivElement>): ReactNode {
  const panel = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const element = panel.current!
    const fitToWindow = (): void => {
      element.style.maxHeight = `${Math.max(160, element.getBoundingClientRect().bottom - TOP_CLEARANCE_PX)}px`
    }
    fitToWindow()
    // With the focus, the arrow keys scroll it.
    element.focus({ preventScroll: true })
    window.addEventListener('resize', fitToWindow)
    return () => window.removeEventListener('resize', fitToWindow)
  }, [])

  const { savedTokens, beforeTokens, afterTokens, history, inputCost } = savings
  return (
    <div {...attributes} className="winnow-panel" ref={panel} role="dialog" aria-label={words.panel} tabIndex={-1}>
      <header>
        <h2>{words.title}</h2>
        <small>{words.scope}</small>
        <p>
          {inputCost && (
            <>
              <strong>{costChange(inputCost)}</strong> {words.ofCost}
            </>
          )}
        </p>
        <span className={savedTokens < 0 ? 'winnow-loss' : 'winnow-gain'}>{words.saved(savedTokens)}</span>
      </header>
      {beforeTokens + afterTokens === 0 ? (
        <p>{words.empty}</p>
      ) : (
        <Chart values={history} label={words.chart(savedTokens)} />
      )}
      <FeatureTable savings={savings} words={words} />
      <RecentTable savings={savings} words={words} />
      <Details savings={savings} words={words} />
      <footer>
        <p>{words.basis}</p>
        {words.hide} <code>/winnow off ui</code>
      </footer>
    </div>
  )
}
