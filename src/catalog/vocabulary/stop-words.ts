/** Words that say nothing about what a tool does: grammar, and the courtesies of a request. */
export const STOP_WORDS = `
a about after again also am an and any anything are as at be because been being both but by can could d did do does
doing don during each either else etc for from further had has have having he hello her here hers hey hi him his how
however i if in into is it its itself just kindly let like ll m may maybe me might mine must my myself need needs no
nor not of ok okay on once only onto or other our ours please pls re really s shall she should so some something
such t tell than thank thanks that the their theirs them then there these they this those through to too until upon
us ve very via want wanted wants was we were what whatever when where whether which while who whom whose why will
wish with would you your yours
`
