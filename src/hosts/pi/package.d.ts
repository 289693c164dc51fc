declare module '@earendil-works/pi-coding-agent'
