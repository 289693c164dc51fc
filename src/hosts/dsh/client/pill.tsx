import { type FocusEvent, type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react'
import { costChange } from '../../../tokens/format.js'
import { Panel } from './panel.js'
import { useSavings } from './use-savings.js'
import { useWords } from './words.js'

export function Pill({ sessionId }: { sessionId?: string }): ReactNode {
  const savings = useSavings(sessionId)
  const words = useWords()
  const [open, setOpen] = useState(false)
  const dock = useRef<HTMLDivElement>(null)
  const button = useRef<HTMLButtonElement>(null)
  const panelId = useId()

  useEffect(() => {
    const closeIfOutside = ({ target }: PointerEvent): void => {
      if (!dock.current?.contains(target as Node)) setOpen(false)
    }
    document.addEventListener('pointerdown', closeIfOutside)
    return () => document.removeEventListener('pointerdown', closeIfOutside)
  }, [])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !open) return
    event.stopPropagation()
    setOpen(false)
    button.current?.focus()
  }

  function onBlur({ relatedTarget }: FocusEvent): void {
    if (relatedTarget && !dock.current?.contains(relatedTarget)) setOpen(false)
  }

  if (!savings) return null
  const { inputCost, savedTokens } = savings
  return (
    <div className="winnow-dock" ref={dock}>
      <button
        type="button"
        className="winnow-pill"
        ref={button}
        title={words.hint}
        aria-haspopup="dialog"
        aria-expanded={open}
        aria-controls={open ? panelId : undefined}
        onClick={() => setOpen(!open)}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      >
        <svg viewBox="0 0 14 14" aria-hidden="true">
          <path d="M2 3.5h10M4 7h6M6 10.5h2" />
        </svg>
        <span>
          {inputCost && (
            <>
              <span className={inputCost.share < 0 ? 'winnow-loss' : 'winnow-gain'}>{costChange(inputCost)}</span>
              {` ${words.ofCost} · `}
            </>
          )}
          {words.saved(savedTokens)}
        </span>
      </button>
      {open && <Panel id={panelId} savings={savings} words={words} onKeyDown={onKeyDown} onBlur={onBlur} />}
    </div>
  )
}
