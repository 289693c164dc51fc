import { useSyncExternalStore } from 'react'
import { compactCount } from '../../../tokens/format.js'

/** With a true minus sign. */
export const amount = (tokens: number): string => compactCount(tokens).replace('-', '−')

const ENGLISH = {
  saved: (tokens: number) => `saved ${amount(tokens)} tokens`,
  hint: 'Winnow: estimated savings in this conversation',
  panel: 'Winnow savings',
  title: 'Winnow',
  ofCost: 'of input cost',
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
    'Input cost covers every request of this conversation, with cached tokens at their lower price. In the tables each token counts once, and a negative figure is what a feature adds.',
  inputCost: 'Input cost, without → with Winnow',
  handled: 'Only what Winnow handled',
  providerCache: 'Input from the provider’s cache',
  share: (percent: number, total: number) => `${percent}% of ${amount(total)}`,
  hide: 'Hide with',
  running: 'Working…',
  /** A name, and what its figure stands for. */
  features: {
    condense: ['Condensed output', 'Noise cut from long output'],
    dedupe: ['Lines said once', 'Pointers to lines already shown'],
    tidy: ['Tidied results', 'The same text in fewer tokens'],
    defer: ['Deferred tools', 'Schemas sent only when needed'],
    search: ['Search', 'Hints added to search results'],
    rewrite: ['Rewrites', 'Notices of quieter commands'],
    pins: ['Rules and state', 'Pinned text, and its two tools'],
    skills: ['Skill cautions', 'Notes on skills that failed'],
    evict: ['Eviction', 'Markers for stored history'],
    recall: ['Recall tool', 'Its schema, to get originals back'],
  } as Record<string, [string, string]>,
}

export type Words = typeof ENGLISH

const CHINESE: Words = {
  saved: (tokens) => `已节省 ${amount(tokens)} tokens`,
  hint: 'Winnow：本次会话的节省量（估算）',
  panel: 'Winnow 节省明细',
  title: 'Winnow',
  ofCost: '输入成本',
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
  basis:
    '输入成本涵盖本次会话的全部请求，命中缓存的 token 按较低价格计。表格中每个 token 只计一次，负数表示该功能增加的开销。',
  inputCost: '输入成本：使用 Winnow 前 → 后',
  handled: '仅 Winnow 处理的部分',
  providerCache: '命中服务商缓存的输入',
  share: (percent, total) => `${percent}%，共 ${amount(total)}`,
  hide: '隐藏：',
  running: '正在执行…',
  features: {
    condense: ['输出精简', '去掉长输出中的噪声'],
    dedupe: ['去重', '用指针代替已显示过的行'],
    tidy: ['结果整理', '同样的内容，更少的 token'],
    defer: ['工具按需加载', '需要时才发送工具定义'],
    search: ['搜索', '搜索结果中附加的提示'],
    rewrite: ['命令改写', '改用更简洁命令时的说明'],
    pins: ['规则与状态', '固定的内容及两个相关工具'],
    skills: ['技能提醒', '对出过错的技能的提示'],
    evict: ['历史移出', '已存储历史的标记'],
    recall: ['取回工具', '用于取回原文的工具定义'],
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
