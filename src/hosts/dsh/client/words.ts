import { useSyncExternalStore } from 'react'
import { compactCount } from '../../../tokens/format.js'

/** With a true minus sign. */
export const amount = (tokens: number): string => compactCount(tokens).replace('-', '−')

const ENGLISH = {
  saved: (tokens: number) => `saved ${amount(tokens)} tokens`,
  hint: 'Winnow: estimated savings in this conversation',
  panel: 'Winnow savings',
  headline: 'tokens saved',
  scope: 'This conversation, estimated',
  chart: (tokens: number) => `Net saving, call by call, now ${amount(tokens)} tokens`,
  feature: 'By feature',
  recent: 'Recent calls',
  calls: 'Calls',
  before: 'Before',
  after: 'After',
  net: 'Saved',
  recall: 'recall',
  empty: 'Nothing yet. Savings show here as the agent works.',
  basis:
    'Of the output and schemas that Winnow handles, as DSH would have shown them. Recalls and overhead are taken off.',
  cachedSchemas: 'Schemas saved again (cached, not counted)',
  providerCache: 'Input from the provider’s cache',
  share: (percent: number, total: number) => `${percent}% of ${amount(total)}`,
  hide: 'Hide with',
  features: {
    condense: 'Condensed output',
    defer: 'Deferred tools',
    search: 'Search',
    rewrite: 'Rewrites',
    pins: 'Rules and state',
    skills: 'Skill cautions',
    evict: 'Eviction',
    recall: 'Recall tool',
  } as Record<string, string>,
}

export type Words = typeof ENGLISH

const CHINESE: Words = {
  saved: (tokens) => `已节省 ${amount(tokens)} tokens`,
  hint: 'Winnow：本次会话的节省量（估算）',
  panel: 'Winnow 节省明细',
  headline: 'tokens 已节省',
  scope: '本次会话，估算值',
  chart: (tokens) => `每次调用后的净节省量，当前为 ${amount(tokens)} tokens`,
  feature: '按功能',
  recent: '最近调用',
  calls: '次数',
  before: '处理前',
  after: '处理后',
  net: '节省',
  recall: '取回',
  empty: '暂无记录。智能体开始工作后，节省量会显示在这里。',
  basis: '仅统计 Winnow 处理的输出和工具定义，以 DSH 原本会显示的内容为基准，已扣除取回和额外开销。',
  cachedSchemas: '重复节省的工具定义（可缓存，未计入）',
  providerCache: '命中服务商缓存的输入',
  share: (percent, total) => `${percent}%，共 ${amount(total)}`,
  hide: '隐藏：',
  features: {
    condense: '输出精简',
    defer: '工具按需加载',
    search: '搜索',
    rewrite: '命令改写',
    pins: '规则与状态',
    skills: '技能提醒',
    evict: '历史移出',
    recall: '取回工具',
  },
}

function watchLanguage(onChange: () => void): () => void {
  const observer = new MutationObserver(onChange)
  observer.observe(document.documentElement, { attributeFilter: ['lang'] })
  return () => observer.disconnect()
}

/** DSH keeps `<html lang>` at the language that the user chose. */
export function useWords(): Words {
  const language = useSyncExternalStore(watchLanguage, () => document.documentElement.lang || navigator.language)
  return /^zh\b/i.test(language) ? CHINESE : ENGLISH
}
