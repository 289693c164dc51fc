import { type HTMLAttributes, type ReactNode, useLayoutEffect, useRef } from 'react'
import { changeOf } from '../../../tokens/format.js'
import { Chart } from './chart.js'
import { FeatureTable, RecentTable, type SectionProps } from './tables.js'
import { amount } from './words.js'

/** The host's header, which would cover the panel, and a margin. */
const TOP_CLEARANCE_PX = 96

function CacheFigures({ savings: { cachedSchemas, provider }, words }: SectionProps): ReactNode {
  const input = provider.cachedInputTokens + provider.uncachedInputTokens
  if (input === 0) return null
  return (
    <dl>
      <dt>{words.cachedSchemas}</dt>
      <dd>{amount(cachedSchemas.savedTokens)}</dd>
      <dt>{words.providerCache}</dt>
      <dd>{words.share(Math.round((provider.cachedInputTokens / input) * 100), input)}</dd>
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

  const { savedTokens, beforeTokens, afterTokens, history } = savings
  return (
    <div {...attributes} className="winnow-panel" ref={panel} role="dialog" aria-label={words.panel} tabIndex={-1}>
      <header>
        <p>
          <strong>{amount(savedTokens)}</strong> {words.headline}
        </p>
        <span className={savedTokens < 0 ? 'winnow-loss' : 'winnow-gain'}>{changeOf(savings)}</span>
        <small>{words.scope}</small>
        <small>
          {amount(beforeTokens)} → {amount(afterTokens)}
        </small>
      </header>
      {beforeTokens + afterTokens === 0 ? (
        <p>{words.empty}</p>
      ) : (
        <Chart values={history} label={words.chart(savedTokens)} />
      )}
      <FeatureTable savings={savings} words={words} />
      <RecentTable savings={savings} words={words} />
      <CacheFigures savings={savings} words={words} />
      <footer>
        <p>{words.basis}</p>
        {words.hide} <code>/winnow off ui</code>
      </footer>
    </div>
  )
}
